import { messageOf, UserError } from "../base/errors.ts";
import { nearest } from "../base/nearest.ts";
import { resolve } from "../base/paths.ts";
import { print, say } from "../base/print.ts";
import { VERSION } from "../base/version.ts";
import { ENTRIES, helpFor, overview } from "./help.ts";
import { parse } from "./parse.ts";
import { loadCommands, LOADERS } from "./table.ts";

/** The commands that must see the environment as the hooks do. */
const SPEAK_FOR_HOOKS = ["doctor", "exec", "mcp", "session"];

/** Runs the command line and gives its exit code. A failure is a message, never a stack. */
export async function runCommandLine(args: string[]): Promise<number> {
  try {
    return await dispatch(args) ?? 0;
  } catch (error) {
    // The reader has gone, as in `byline log | head`.
    if (error instanceof Deno.errors.BrokenPipe) return 141;
    say(messageOf(error), error instanceof UserError ? error.hint : undefined);
    return 2;
  }
}

async function dispatch(args: string[]): Promise<number | void> {
  if (args[0] === "help") args = [...args.slice(1), "--help"];
  const [word = "--help"] = args;
  if (word === "--help" || word === "-h") return print(await overview());
  if (word === "--version" || word === "-V") return print(versionLine());
  const entry = ENTRIES.find(({ name }) => name === word);
  if (entry && (args[1] === "--help" || args[1] === "-h")) return print(helpFor(entry, []));
  if (entry) {
    throw new UserError(`'${word}' needs ${entry.operands}`, `see 'byline ${word} --help'`);
  }
  const load = LOADERS.get(word);
  if (!load) throw unknown(word, [...LOADERS.keys()], "byline");

  const family = await loadCommands([load]);
  const command = family.find(({ name }) => name === `${word} ${args[1]}`) ??
    family.find(({ name }) => name === word);
  const rest = args.slice(command?.name.split(" ").length ?? 1);
  const below = command && command.name !== word ? [] : family.filter((c) => c !== command);
  const options = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (options.includes("--help") || options.includes("-h")) return print(helpFor(command, below));
  if (below.length > 0 && !command?.operands && rest[0] && !rest[0].startsWith("-")) {
    throw unknown(`${word} ${rest[0]}`, below.map(({ name }) => name), `byline ${word}`);
  }
  if (!command) {
    const names = below.map(({ name }) => name.split(" ")[1]);
    throw new UserError(`'${word}' needs a command`, `add one of ${names.join(", ")}`);
  }
  const { operands, flags } = parse(command, rest);
  // A hook refuses a relative folder, since git chooses where it runs; a person knows where they are.
  const artifacts = Deno.env.get("BYLINE_ARTIFACTS");
  if (artifacts && !SPEAK_FOR_HOOKS.includes(word)) {
    Deno.env.set("BYLINE_ARTIFACTS", resolve(Deno.cwd(), artifacts));
  }
  return await command.run(operands, flags, loadCommands);
}

function unknown(name: string, known: string[], parent: string): UserError {
  const near = nearest(name, known);
  const hint = near ? `did you mean 'byline ${near}'?` : `see '${parent} --help'`;
  return new UserError(`unknown command '${name}'`, hint);
}

function versionLine(): string {
  const { deno } = Deno.version;
  const compiler = deno.startsWith("1.") ? "the offline compiler" : "the current Deno";
  return `byline ${VERSION} (built by ${compiler}, Deno ${deno}, ${Deno.build.target})`;
}

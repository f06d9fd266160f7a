import { exists } from "../base/files.ts";
import { basename, resolve } from "../base/paths.ts";
import { Arguments } from "../git/options.ts";
import { isKnown, locate, type SimpleCommand } from "./command.ts";
import { mayWrite } from "./may_write.ts";
import { readableCommands } from "./read.ts";

/** A path that a command changes. */
export interface Target {
  path: string;
  /** Whether it goes away, with all that is below it. */
  removed?: boolean;
}

/** Whether `cp a b` makes `b/a`. The answer depends on whether the command has run yet. */
type GoesInto = (destination: string, name: string) => boolean;

/** Programs that write each operand, and their short and long options that take a value. */
const WRITERS = new Map<string, [short: string, ...long: string[]]>(Object.entries({
  rm: [""],
  touch: ["drt", "date", "reference"],
  truncate: ["rs", "reference", "size"],
  tee: [""],
}));

const COPY_SYNTAX = {
  short: "tSmog",
  long: ["target-directory", "suffix", "mode", "owner", "group"],
};

/**
 * The files and folders that a command line wrote, as absolute paths, where that is plain to read.
 * A path that depends on a variable, a glob or a substitution does not count. Call it once the
 * command has run.
 */
export async function writtenFiles(line: string, cwd: string): Promise<string[]> {
  if (!mayWrite(line)) return [];
  const wentInto: GoesInto = (destination, name) => exists(`${destination}/${name}`);
  const paths = (await readableCommands(line, cwd, { literal: true }))
    .flatMap((command) => targetsOf(command, wentInto))
    .flatMap(({ path }) => isKnown(path) ? resolve("/", path) : []);
  return [...new Set(paths)].filter((path) => !path.startsWith("/dev/"));
}

/** What one command writes, by a redirection or as one of the usual file tools. */
export function targetsOf(command: SimpleCommand, goesInto: GoesInto = isFolder): Target[] {
  const { cwd } = command.git ?? command;
  const at = (path: string): string => locate(cwd, path);
  const targets = operandTargets(command, (folder, name) => goesInto(at(folder), name));
  return [
    ...command.writes.map((path) => ({ path })),
    ...targets.filter(({ path }) => path).map((target) => ({ ...target, path: at(target.path) })),
  ];
}

function operandTargets(command: SimpleCommand, goesInto: GoesInto): Target[] {
  const { git } = command;
  if (git && git.command !== "rm" && git.command !== "mv") return [];
  const name = git?.command ?? command.name;
  const { args } = git ?? command;
  if (git && new Arguments(args, { short: "", long: [] }).flag("dry-run", "-n")) return [];
  const [short, ...long] = WRITERS.get(name) ?? [];
  if (short !== undefined) {
    const { operands } = new Arguments(args, { short, long });
    return operands.map((path) => ({ path, removed: name === "rm" }));
  }
  if (/^(cp|mv|ln|install)$/.test(name)) return copied(name, args, goesInto);
  return editedInPlace(name, args).map((path) => ({ path }));
}

function copied(name: string, args: string[], goesInto: GoesInto): Target[] {
  const parsed = new Arguments(args, COPY_SYNTAX);
  const sources = [...parsed.operands];
  if (name === "install" && parsed.find("-d", "--directory")) {
    return sources.map((path) => ({ path }));
  }
  const folder = parsed.find("-t", "--target-directory")?.value ??
    (name === "ln" && sources.length === 1 ? "." : undefined);
  const destination = folder ?? sources.pop() ?? "";
  return sources.flatMap((source) => {
    const file = basename(source.replace(/\/$/, ""));
    const into = folder !== undefined || sources.length > 1 || destination.endsWith("/") ||
      (!parsed.find("-T", "--no-target-directory") && goesInto(destination, file));
    const made = { path: into ? `${destination}/${file}` : destination };
    return name === "mv" ? [{ path: source, removed: true }, made] : [made];
  });
}

function editedInPlace(name: string, args: string[]): string[] {
  if (!/^(g?sed|perl)$/.test(name)) return [];
  const syntax = name === "perl"
    ? { short: "eEI", shortOptional: "iMmFxCdD", long: [] }
    : { short: "efl", shortOptional: "i", long: ["expression", "file", "line-length"] };
  // BSD's `sed -i` takes its suffix as the next word, most often an empty one.
  const parsed = new Arguments(args.filter((arg, at) => arg || args[at - 1] !== "-i"), syntax);
  if (!parsed.find("-i", "--in-place")) return [];
  const scriptGiven = parsed.find("-e", name === "perl" ? "-E" : "-f", "--expression", "--file");
  return parsed.operands.slice(scriptGiven ? 0 : 1);
}

function isFolder(path: string): boolean {
  return exists(`${path}/.`);
}

import { readText, stat } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { resolve } from "../base/paths.ts";
import { repositoryAt } from "../git/repository.ts";
import { isKnown, locate, OWN_MARK, type SimpleCommand, UNKNOWN } from "./command.ts";

/** The text of files as a command line finds them: what it wrote itself, else what is on disk. */
export class Contents {
  private written = new Map<string, () => string>();

  /** Without `fromDisk`, a file that the line did not write is unknown. */
  constructor(private fromDisk: boolean) {}

  /** Notes what a file now holds. */
  write(path: string, text: () => string): void {
    let known: string | undefined;
    this.written.set(resolve("/", path), () => known ??= text());
  }

  /** The file's text, if the line wrote it. */
  ownText(path: string): (() => string) | undefined {
    return this.written.get(resolve("/", path));
  }

  /** Those of the written files that a command's arguments may name, as they are now. */
  namedBy({ args, cwd }: SimpleCommand): SimpleCommand["written"] {
    if (this.written.size === 0) return undefined;
    return new Map(args.flatMap((arg) => {
      const path = arg.slice(Math.max(arg.lastIndexOf("="), arg.lastIndexOf("@")) + 1);
      const text = this.ownText(locate(cwd, path));
      return text ? [[path, text]] : [];
    }));
  }

  /** The file's text as it is at this point of the line. */
  text(path: string): () => string {
    return this.ownText(path) ?? (() => this.fromDisk ? load(path) : UNKNOWN);
  }
}

/** The text that a command would find in a file that it names; `-` is its standard input. */
export function fileText({ input, written, cwd }: SimpleCommand, path: string): string {
  if (path === "-" || path === "/dev/stdin") return input?.() ?? UNKNOWN;
  return written?.get(path)?.() ?? load(locate(cwd, path));
}

function load(path: string): string {
  try {
    const info = isKnown(path) ? stat(path) : undefined;
    return info?.isFile && info.size <= LIMITS.postBodyBytes ? readText(path)! : UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

/** What a command prints, for the few whose output is plain from their arguments. */
export function outputOf(command: SimpleCommand, contents: Contents): () => string {
  const { name, args, cwd, input = () => UNKNOWN } = command;
  if (name === "tee" || name === "") return input;
  if (name !== "cat" || args.some((arg) => /^-./.test(arg))) return () => printed(command);
  const texts = (args.length ? args : ["-"])
    .map((arg) => arg === "-" ? input : contents.text(locate(cwd, arg)));
  return () => joined(texts);
}

/** The texts one after another, or unknown once they are longer than any command may be. */
export function joined(texts: (() => string)[]): string {
  let all = "";
  for (const text of texts) if ((all += text()).length > LIMITS.commandBytes) return UNKNOWN;
  return all;
}

function printed({ name, args, cwd, git }: SimpleCommand): string {
  if (name === "echo") {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, start).join("");
    const text = args.slice(start).join(" ") + (flags.includes("n") ? "" : "\n");
    return flags.includes("e") ? unescape(text) : text;
  }
  if (name === "printf") return formatted(args[0] === "--" ? args.slice(1) : args);
  if (name === "byline" && /^mark header( --label.*)?$/.test(args.join(" "))) {
    return `${OWN_MARK}\n`;
  }
  if (name === "pwd") return cwd;
  if (name === "find" && !args[0]?.startsWith("-")) return `${args[0]}/${UNKNOWN}`;
  const globs = name === "ls" ? args.filter((arg) => /^[^-].*\*/.test(arg)) : [];
  if (globs.length > 0) return globs.join("\n");
  if (name === "which" || (name === "command" && args[0] === "-v")) {
    return `${UNKNOWN}/${args.at(-1)}`;
  }
  const question = git && [git.command, ...git.args].join(" ");
  if (question === "rev-parse --show-toplevel") return repositoryAt(git!.cwd)?.root ?? UNKNOWN;
  // Wherever git takes the current branch's name, it takes `HEAD` to mean the same.
  return /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/
      .test(question ?? "")
    ? "HEAD"
    : UNKNOWN;
}

function formatted([format = "", ...values]: string[]): string {
  if (format.length * values.length > LIMITS.commandBytes) return UNKNOWN;
  let text = "", used = 0;
  do {
    text += unescape(format).replace(/%[^a-z%]{0,9}[a-z%]/gi, (spec) => {
      if (spec === "%%") return "%";
      const value = values[used++] ?? "";
      return spec === "%s" ? value : spec === "%b" ? unescape(value) : UNKNOWN;
    });
  } while (used > 0 && used < values.length);
  return text;
}

function unescape(text: string): string {
  return text.replace(/\\([nt\\])/g, (_, char) => ({ n: "\n", t: "\t" })[char as "n"] ?? char);
}

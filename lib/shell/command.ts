import { LIMITS } from "../base/limits.ts";
import type { ConfigValue } from "../git/config_values.ts";

/** Stands in a word for a part that only running the command would tell. It is no character. */
export const UNKNOWN = "\uffff";

/** Marks where the shell splits a word, as between the items of an array. It is no character. */
export const SPLIT = "\ufffe";

/** Stands for what `byline mark header` prints. It is no character. */
export const OWN_MARK = "\ufdd0";

/** One program that a command line runs. A wrapper and what it wraps are one each. */
export interface SimpleCommand {
  /** The program's file name; empty for assignments or redirections alone. */
  name: string;
  args: string[];
  /** An absolute path. */
  cwd: string;
  /** The variables that this very command sets, or unsets (undefined). */
  sets: [name: string, value: string | undefined][];
  /** The files that redirections open. */
  reads: string[];
  writes: string[];
  /** Standard input, from a here-document, a file or a pipe. It may read a file, so it is lazy. */
  input?: () => string;
  /** The text of each file that an argument may name, where the same command line wrote it. */
  written?: Map<string, () => string>;
  /** The arguments that look like globs, but were quoted. */
  quoted?: Set<string>;
  /** Whether its arguments are a command that follows it in the list. */
  wraps?: boolean;
  /** For git: the command once global options and aliases are out of the way. */
  git?: GitCall;
}

/** One git command, as git's own dispatcher would see it. */
export interface GitCall {
  /** `commit`, `push`… */
  command: string;
  args: string[];
  /** Where it runs, after `-C` and `--git-dir`. */
  cwd: string;
  /** What `-c`, `--config-env` and `GIT_CONFIG_*` on the command line set. */
  config: ConfigValue[];
}

/** A command line that is past a limit, and so cannot be read in full. */
export class TooComplex extends Error {}

/** The work that one command line may take, counted in characters. */
const WHOLE_ALLOWANCE = 64 * LIMITS.commandBytes;

/** Bounds the work on one command line, which loops and variables could multiply without end. */
export class Allowance {
  private left = WHOLE_ALLOWANCE;

  /** Takes the cost of some work, counted in characters. */
  spend(cost: number): void {
    this.left -= cost;
    if (this.left < 0) throw new TooComplex("expands to too many commands or words");
  }

  /** Takes the cost of one program with these arguments. */
  spendOnCommand(args: string[]): void {
    this.spend(WHOLE_ALLOWANCE / LIMITS.commandPrograms + 8 * args.length);
  }
}

/** Whether all of a word is known. */
export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN);
}

/** Whether a text holds a character that is special in a glob. */
export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text);
}

/** A path as the system would be given it from `cwd`. `..` stays, since a symlink may precede it. */
export function locate(cwd: string, path: string): string {
  return path.startsWith("/") || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
}

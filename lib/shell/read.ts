import { LIMITS } from "../base/limits.ts";
import { resolve } from "../base/paths.ts";
import { encode } from "../base/text.ts";
import { type GitCall, isKnown, type SimpleCommand, TooComplex } from "./command.ts";
import { NotPlain, PLAIN_PARSER } from "./plain.ts";
import { Walk, type WalkOptions } from "./walk.ts";

/** A longer line is worth the full parser's time to load. */
const PLAIN_LENGTH = 4096;

/**
 * Every program that a command line would run, in order, through pipelines, substitutions,
 * wrappers, nested shells and git's aliases. Nothing is run.
 *
 * @throws {TooComplex} past the limits on size and nesting
 */
export async function commandsIn(
  line: string,
  cwd: string,
  options: WalkOptions = {},
): Promise<SimpleCommand[]> {
  if (line.length > LIMITS.commandBytes / 3 && encode(line).length > LIMITS.commandBytes) {
    throw new TooComplex(`is longer than ${LIMITS.commandBytes / 2 ** 20} MB`);
  }
  try {
    if (line.length <= PLAIN_LENGTH) return new Walk(PLAIN_PARSER, cwd, options).read(line);
  } catch (error) {
    if (!(error instanceof NotPlain)) throw error;
  }
  try {
    return new Walk(await import("unbash"), cwd, options).read(line);
  } catch (error) {
    // The stack can run out on an expression or a chain of pipes, which no level counts.
    throw error instanceof RangeError ? new TooComplex("is nested too deeply") : error;
  }
}

/** Like {@link commandsIn}, but a line past a limit has no commands. For recording, not judging. */
export async function readableCommands(
  line: string,
  cwd: string,
  options?: WalkOptions,
): Promise<SimpleCommand[]> {
  try {
    return await commandsIn(line, cwd, options);
  } catch (error) {
    if (error instanceof TooComplex) return [];
    throw error;
  }
}

/** The git commands of a command line. One whose folder cannot be told is taken to run in `cwd`. */
export async function gitCommandsIn(line: string, cwd: string): Promise<GitCall[]> {
  if (!line.includes("git")) return [];
  return (await readableCommands(line, cwd)).flatMap(({ git }) =>
    git ? [{ ...git, cwd: isKnown(git.cwd) ? resolve("/", git.cwd) : cwd }] : []
  );
}

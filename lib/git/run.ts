import { feed, spawn, stop } from "../base/budget.ts";
import { UserError } from "../base/errors.ts";
import { decode, records } from "../base/text.ts";

/** How to run one git command. */
export interface GitOptions {
  /** Run in this repository, ignoring the one that the environment names. */
  cwd?: string;
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Another git than the first on `PATH`. */
  program?: string;
}

/** What a git command gave, whether or not it succeeded. */
export interface GitResult {
  code: number;
  stdout: Uint8Array;
  stderr: string;
}

/** A git command that failed. Its message is git's own reason. */
export class GitError extends UserError {
  constructor(args: string[], readonly code: number, readonly stderr: string) {
    const lines = records(stderr);
    const reason = lines.find((line) => /^(fatal|error): /.test(line)) ?? lines[0];
    const name = args.find((arg, i) => !arg.startsWith("-") && args[i - 1] !== "-c");
    super(`git ${name}: ${reason?.replace(/^(fatal|error): /, "") ?? `exit code ${code}`}`);
  }
}

/** The variables by which git tells a hook which repository it is in. */
const REPOSITORY_VARIABLES = [
  "GIT_DIR",
  "GIT_COMMON_DIR",
  "GIT_WORK_TREE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_QUARANTINE_PATH",
  "GIT_GRAFT_FILE",
  "GIT_SHALLOW_FILE",
  "GIT_PREFIX",
];

/** A git command. It starts when one of its methods asks for the output in some form. */
export class GitCommand {
  constructor(private args: string[], private options: GitOptions) {}

  /** The exit code and both outputs. The only form that does not throw when git fails. */
  async result(): Promise<GitResult> {
    const { code, stdout, stderr } = await this.start().output();
    return { code, stdout, stderr: decode(stderr) };
  }

  /** The output, exactly. */
  async bytes(): Promise<Uint8Array> {
    const { code, stdout, stderr } = await this.result();
    if (code !== 0) throw new GitError(this.args, code, stderr);
    return stdout;
  }

  /** The output without its last newline. */
  async text(): Promise<string> {
    return decode(await this.bytes()).replace(/\n$/, "");
  }

  /** Like `text`, but undefined for exit code 1, which is git's "no" to a question. */
  async maybe(): Promise<string | undefined> {
    try {
      return await this.text();
    } catch (error) {
      if (error instanceof GitError && error.code === 1) return undefined;
      throw error;
    }
  }

  /** The output's lines, or its NUL-ended fields with `"\0"`. */
  async lines(terminator = "\n"): Promise<string[]> {
    return records(decode(await this.bytes()), terminator);
  }

  /**
   * The output in pieces, as it comes. Leaving the loop early ends the process. With `reuse`, a
   * piece is valid only until the next is asked for.
   */
  async *stream({ reuse = false } = {}): AsyncGenerator<Uint8Array> {
    const child = this.start();
    const stderr = new Response(child.stderr).text();
    try {
      // The stream's own iterator allocates 64 KB for each of git's 4 KB writes.
      const reader = child.stdout.getReader({ mode: "byob" });
      for (let buffer = new ArrayBuffer(1 << 16);;) {
        const { value, done } = await reader.read(new Uint8Array(buffer));
        if (done) break;
        yield reuse ? value : value.slice();
        buffer = value.buffer;
      }
      const { code } = await child.status;
      if (code !== 0) throw new GitError(this.args, code, await stderr);
    } finally {
      stop(child);
    }
  }

  private start(): Deno.ChildProcess {
    const { cwd, input, env, program = "git" } = this.options;
    const child = spawn(program, {
      args: this.args,
      cwd,
      ...(cwd === undefined ? { env } : withoutRepository(env)),
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    });
    if (input !== undefined) feed(child, input);
    return child;
  }
}

/** Prepares `git <args>`: `await git(["rev-parse", "HEAD"]).text()`. */
export function git(args: string[], options: GitOptions = {}): GitCommand {
  return new GitCommand(args, options);
}

function withoutRepository(env: GitOptions["env"]): Deno.CommandOptions {
  if (!REPOSITORY_VARIABLES.some((name) => Deno.env.has(name))) return { env };
  const inherited = Deno.env.toObject();
  for (const name of REPOSITORY_VARIABLES) delete inherited[name];
  return { clearEnv: true, env: { ...inherited, ...env } };
}

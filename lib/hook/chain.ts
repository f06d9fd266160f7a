// Running the hook that git would have run without byline. `hooks/launcher.sh` does the same in
// shell, so that it holds when the runtime does not start; one suite of tests binds the two.
import { feed, stop } from "../base/budget.ts";
import { messageOf } from "../base/errors.ts";
import { ifPresent, stat } from "../base/files.ts";
import { expandHome } from "../base/home.ts";
import { inside, searchPath } from "../base/paths.ts";
import { noticesAreOnStdout, printToStderr, say } from "../base/print.ts";
import { gitConfig } from "../git/config.ts";
import { parseBoolean } from "../git/config_values.ts";
import { currentRepository } from "../git/repository.ts";
import { needsLfs } from "./lfs.ts";
import { FOLDERS } from "./names.ts";

/** How to run the repository's hook. */
export interface ChainOptions {
  /** The bytes to replay on its standard input. Without them it reads this process's own. */
  input?: string | Uint8Array;
  /** Set when the caller is not itself the hook that git ran from `core.hooksPath`. */
  outsideHooksPath?: boolean;
}

/**
 * Runs the hook that git would have run without byline, with this process's environment and
 * terminal, and gives its exit code: 0 when there is none.
 */
export async function runRepositoryHook(
  name: string,
  args: string[],
  { input, outsideHooksPath }: ChainOptions = {},
): Promise<number> {
  if (isReentry(name)) return 0;
  const config = await gitConfig();
  const { commonDir } = currentRepository();
  const ours = config.all("byline.prefix").map(({ value }) =>
    hooksFolder(`${value}/${FOLDERS.chain}`)
  );
  if (!outsideHooksPath) ours.push(hooksFolder(config.get("core.hooksPath")));
  const isOurs = (folder: string): boolean =>
    ours.includes(hooksFolder(folder)) || isThisProgram(fileIn(folder, name));
  const folder = [...config.all("byline.previousHooksPath"), ...config.all("core.hooksPath")]
    .map(({ value }) => expand(value)).findLast((path) => !isOurs(path)) ??
    relative(`${commonDir}/hooks`);

  const path = `${folder}/${name}`;
  const mode = isOurs(folder) ? undefined : fileIn(folder, name)?.mode;
  const hook = mode && mode & 0o111 ? path : undefined;
  if (hook) {
    const code = await run(name, hook, args, input);
    if (code !== 0) return code;
  } else {
    if (mode && parseBoolean(config.get("advice.ignoredHook") ?? "true")) {
      printToStderr(`hint: The '${path}' hook was ignored because it's not set as executable.\n`);
    }
    if (name === "push-to-checkout") {
      return await (await import("./push_to_checkout.ts")).updateWorkTree(args[0] ?? "") ? 0 : 1;
    }
  }
  const withLfs = folder !== "/dev/null" && needsLfs(name, hook, commonDir, config);
  return withLfs ? await run(name, "git", ["lfs", name, ...args], input) : 0;
}

/** The real path of a `core.hooksPath` value. */
export function hooksFolder(value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  return ifPresent(() => Deno.realPathSync(expand(value))) ?? value;
}

/** Whether the repository's hook of this name is what called this process, with no git between. */
export function isReentry(name: string): boolean {
  return Deno.env.get("BYLINE_CHAINED") === callMark(name);
}

/** Names one call from git. Each git in a chain of processes adds its own folder to `PATH`. */
function callMark(name: string): string {
  const depth = searchPath().filter((path) => path === Deno.env.get("GIT_EXEC_PATH")).length;
  const shellFolder = Deno.env.get("PWD");
  const folder = hooksFolder(shellFolder) === Deno.cwd() ? shellFolder : Deno.cwd();
  return `${name}:${folder}:${"+".repeat(depth)}`;
}

function expand(value: string): string {
  return expandHome(value) || "/dev/null";
}

/** Git names a hook relative to the folder it runs in, where it can. */
function relative(path: string): string {
  return inside(Deno.cwd(), path) ?? path;
}

/** Deno 2 refuses to look below `/dev/null`, which is how people say "no hooks". */
function fileIn(folder: string, name: string): Deno.FileInfo | undefined {
  return folder === "/dev/null" ? undefined : stat(`${folder}/${name}`);
}

function isThisProgram(file: Deno.FileInfo | undefined): boolean {
  const self = stat(Deno.execPath());
  return !!file && file.ino === self?.ino && file.dev === self.dev;
}

async function run(
  name: string,
  program: string,
  args: string[],
  input: ChainOptions["input"],
): Promise<number> {
  const env: Record<string, string> = { BYLINE_CHAINED: callMark(name) };
  // After a change to its config, lefthook would reinstall itself into byline's folder.
  if (stat(`${currentRepository().commonDir}/info/lefthook.checksum`)) {
    env.LEFTHOOK_NO_AUTO_INSTALL = "1";
  }
  let child: Deno.ChildProcess;
  // Listening comes first: a signal just after the start would leave the hook running alone.
  const forward = (): void => stop(child);
  Deno.addSignalListener("SIGTERM", forward);
  try {
    child = start(program, args, { env, stdin: input === undefined ? "inherit" : "piped" });
    if (input !== undefined) feed(child, input);
    return (await child.status).code;
  } catch (error) {
    // Git stops at a hook that it cannot run.
    say(`cannot run '${program}': ${messageOf(error)}`);
    return 1;
  } finally {
    Deno.removeSignalListener("SIGTERM", forward);
  }
}

function start(program: string, args: string[], options: Deno.CommandOptions): Deno.ChildProcess {
  const spawn = (command: string, args: string[]): Deno.ChildProcess =>
    new Deno.Command(command, { ...options, args }).spawn();
  try {
    return noticesAreOnStdout()
      ? spawn("/bin/sh", ["-c", 'exec "$@" 2>&1', "sh", program, ...args])
      : spawn(program, args);
  } catch (error) {
    // Git gives a script with no `#!` line to sh.
    if (!/os error 8\b/.test(`${error}`)) throw error;
    return spawn("/bin/sh", [program, ...args]);
  }
}

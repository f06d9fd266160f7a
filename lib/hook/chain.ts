// Running the hook that git would have run without byline. `hooks/launcher.sh` does the same in
// shell, so that it holds when the runtime does not start; one suite of tests binds the two.
import { feed, stop } from "../base/budget.ts";
import { ifPresent, stat } from "../base/files.ts";
import { messageOf } from "../base/errors.ts";
import { noticesAreOnStdout, printToStderr, say } from "../base/print.ts";
import { gitConfig, parseBoolean } from "../git/config.ts";
import { currentRepository } from "../git/repository.ts";
import { inside } from "../base/paths.ts";
import { FOLDERS, LFS_HOOKS } from "./names.ts";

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
    ours.includes(hooksFolder(folder)) || isThisProgram(`${folder}/${name}`);
  const folder = [...config.all("byline.previousHooksPath"), ...config.all("core.hooksPath")]
    .map(({ value }) => expand(value)).findLast((path) => !isOurs(path)) ??
    relative(`${commonDir}/hooks`);

  const hook = `${folder}/${name}`;
  const mode = isOurs(folder) ? undefined : stat(hook)?.mode;
  if (mode && mode & 0o111) return await run(name, hook, args, input);
  if (mode && parseBoolean(config.get("advice.ignoredHook") ?? "true")) {
    printToStderr(`hint: The '${hook}' hook was ignored because it's not set as executable.\n`);
  }
  if (name === "push-to-checkout") {
    return await (await import("./push_to_checkout.ts")).updateWorkTree(args[0] ?? "") ? 0 : 1;
  }
  // Git LFS cannot install its hooks where byline's are, and without them a push loses the objects.
  const usesLfs = LFS_HOOKS.includes(name) && folder !== "/dev/null" &&
    (stat(`${commonDir}/lfs/objects`) || (name === "pre-push" && config.get("lfs.storage")));
  const hasLfs = (): boolean => searchPath().some((path) => stat(`${path}/git-lfs`));
  return usesLfs && hasLfs() ? await run(name, "git", ["lfs", name, ...args], input) : 0;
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

function searchPath(): string[] {
  return Deno.env.get("PATH")?.split(":") ?? [];
}

function expand(value: string): string {
  return value.replace(/^~(?=\/|$)/, () => Deno.env.get("HOME") ?? "~") || "/dev/null";
}

/** Git names a hook relative to the folder it runs in, where it can. */
function relative(path: string): string {
  return inside(Deno.cwd(), path) ?? path;
}

function isThisProgram(path: string): boolean {
  const [file, self] = [stat(path), stat(Deno.execPath())];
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
  const start = (command: string, args: string[]): Deno.ChildProcess =>
    new Deno.Command(command, {
      args,
      env,
      stdin: input === undefined ? "inherit" : "piped",
    }).spawn();
  let child: Deno.ChildProcess;
  try {
    child = noticesAreOnStdout()
      ? start("/bin/sh", ["-c", 'exec "$@" 2>&1', "sh", program, ...args])
      : start(program, args);
  } catch (error) {
    // Git gives a script with no `#!` line to sh, and stops at any other hook that it cannot run.
    if (!/os error 8\b/.test(`${error}`)) {
      say(`cannot run '${program}': ${messageOf(error)}`);
      return 1;
    }
    child = start("/bin/sh", [program, ...args]);
  }
  const forward = (): void => stop(child);
  Deno.addSignalListener("SIGTERM", forward);
  if (input !== undefined) feed(child, input);
  const { code } = await child.status;
  Deno.removeSignalListener("SIGTERM", forward);
  return code;
}

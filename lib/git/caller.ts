import { spawn } from "../base/budget.ts";
import { basename } from "../base/paths.ts";
import { decode, records } from "../base/text.ts";
import { GLOBAL_WITH_VALUE } from "./options.ts";

/** The git command that is running a hook. Git expands aliases before this point. */
export interface Caller {
  pid: number;
  /** `commit`, `push`, `rebase`… */
  command: string;
  args: string[];
}

/** How many shells and hook managers may stand between git and byline. */
const MAX_HOPS = 6;

let parent: { pid: number; commandLine?: string } = { pid: Deno.ppid };

/** Names the launcher's parent, and its command line if the launcher could read that. */
export function launchedBy(pid: number, commandLine?: string): void {
  parent = { pid, commandLine };
}

/**
 * The command line of the git that called this hook, where the system shows it. It holds what git
 * tells a hook in no other way, such as `--amend`, `--cleanup` and `--dry-run`.
 */
export async function callingGit(): Promise<Caller | undefined> {
  try {
    for (
      let pid = parent.pid, hops = 0;
      pid > 0 && hops < MAX_HOPS;
      pid = await parentOf(pid), hops++
    ) {
      const [program = "", ...words] = await commandLine(pid);
      const [isGit, dashed] = /^git(?:-(.+))?$/.exec(basename(program)) ?? [];
      if (dashed) return { pid, command: dashed, args: words };
      if (!isGit) continue;
      while (words[0]?.startsWith("-")) words.splice(0, GLOBAL_WITH_VALUE.test(words[0]) ? 2 : 1);
      return { pid, command: words[0] ?? "", args: words.slice(1) };
    }
  } catch { /* No `/proc` or no `ps`: the caller is unknown. */ }
}

async function commandLine(pid: number): Promise<string[]> {
  if (pid === parent.pid && parent.commandLine) return records(parent.commandLine, "\0");
  if (Deno.build.os === "linux") return records(await procFile(pid, "cmdline"), "\0");
  return (await output("ps", ["-ww", "-o", "args=", "-p", `${pid}`])).trim().split(" ");
}

async function parentOf(pid: number): Promise<number> {
  if (Deno.build.os !== "linux") return Number(await output("ps", ["-o", "ppid=", "-p", `${pid}`]));
  return Number(/^PPid:\s*(\d+)/m.exec(await procFile(pid, "status"))?.[1]);
}

/** Deno 2 opens `/proc` only to a program with every permission, and this one has no network. */
async function procFile(pid: number, name: string): Promise<string> {
  const path = `/proc/${pid}/${name}`;
  return Deno.version.deno.startsWith("1.")
    ? decode(Deno.readFileSync(path))
    : await output("cat", [path]);
}

async function output(program: string, args: string[]): Promise<string> {
  const child = spawn(program, { args, stdin: "null", stdout: "piped", stderr: "null" });
  return decode((await child.output()).stdout);
}

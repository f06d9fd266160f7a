import { spawn } from "../base/budget.ts";
import { basename } from "../base/paths.ts";
import { decode, records } from "../base/text.ts";

/** The git command that is running a hook. Git expands aliases before this point. */
export interface Caller {
  /** `commit`, `push`, `rebase`… */
  command: string;
  args: string[];
}

/** Git's own options that take the next word as their value. */
const GLOBAL_WITH_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env|attr-source))$/;

/**
 * The command line of the git that called this hook, where the system shows it. It holds what git
 * tells a hook in no other way, such as `--amend`, `--cleanup` and `--dry-run`.
 */
export async function callingGit(): Promise<Caller | undefined> {
  const [program = "", ...words] = await commandLine(Deno.env.get("BYLINE_CALLER") ?? Deno.ppid);
  const [isGit, dashed] = /^git(?:-(.+))?$/.exec(basename(program)) ?? [];
  if (!isGit) return undefined;
  if (dashed) return { command: dashed, args: words };
  while (words[0]?.startsWith("-")) words.splice(0, GLOBAL_WITH_VALUE.test(words[0]) ? 2 : 1);
  const [command = "", ...args] = words;
  return { command, args };
}

async function commandLine(pid: string | number): Promise<string[]> {
  const path = `/proc/${pid}/cmdline`;
  try {
    if (Deno.build.os !== "linux") {
      return (await output("ps", ["-ww", "-o", "args=", "-p", `${pid}`])).trim().split(" ");
    }
    // Deno 2 opens `/proc` only to a program with every permission, and this one has no network.
    const direct = Deno.version.deno.startsWith("1.");
    return records(direct ? Deno.readTextFileSync(path) : await output("cat", [path]), "\0");
  } catch {
    return [];
  }
}

async function output(program: string, args: string[]): Promise<string> {
  const child = spawn(program, { args, stdin: "null", stdout: "piped", stderr: "null" });
  return decode((await child.output()).stdout);
}

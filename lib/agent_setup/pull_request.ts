import { spawn } from "../base/budget.ts";
import { UserError } from "../base/errors.ts";
import { onPath } from "../base/programs.ts";
import { decode } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import type { DefaultBranch } from "../policy/types.ts";
import { BODY, TITLE } from "./proposal.ts";

/**
 * Pushes a branch and gives the address of its pull request, opening one if there is none. With no
 * `gh`, or no remote, it does nothing.
 */
export async function openPullRequest(
  { root: cwd }: Repository,
  base: DefaultBranch,
  branch: string,
): Promise<string | undefined> {
  const remotes = await git(["remote"], { cwd }).lines();
  const remote = /^refs\/remotes\/([^/]+)\//.exec(base.ref)?.[1] ?? "origin";
  if (!onPath("gh") || !remotes.includes(remote)) return undefined;
  const gh = async (...args: string[]): Promise<string> => {
    const options = { args, cwd, stdin: "null", stdout: "piped", stderr: "piped" } as const;
    const { success, stdout, stderr } = await spawn("gh", options).output();
    if (success) return decode(stdout).trim();
    const problem = `gh ${args[0]} ${args[1]}: ${decode(stderr).trim().split("\n", 1)[0]}`;
    throw new UserError(
      problem,
      `the files are on branch '${branch}'; open the pull request by hand`,
    );
  };
  // Asked first, so that nothing is pushed when `gh` cannot go on.
  const open = await gh("pr", "list", `--head=${branch}`, "--json=url", "--jq=.[0].url // empty");
  await git(["push", "--quiet", "--", remote, `refs/heads/${branch}`], { cwd }).text();
  const fields = [`--base=${base.name}`, `--head=${branch}`, `--title=${TITLE}`, `--body=${BODY}`];
  return open || await gh("pr", "create", ...fields);
}

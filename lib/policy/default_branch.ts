import { gitConfig } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "./git.ts";
import { type DefaultBranch, USUAL_BRANCHES } from "./types.ts";

/** A clone's default branch: the remote's if that is known, else the local one. */
export async function findDefaultBranch(repo: Repository): Promise<DefaultBranch | undefined> {
  const usual = repo.root === repo.commonDir ? await serverBranches(repo) : USUAL_BRANCHES;
  const found = firstOf(await listBranches(repo, usual), usual);
  if (found) return found;

  const all = await listBranches(repo, ["refs/heads", "refs/remotes"]);
  const refs = [...all.keys()];
  if (refs.length === 0) return undefined;
  const configured = (await gitConfig(repo.root)).get("init.defaultBranch");
  return firstOf(all, [
    ...refs.filter((ref) => /^refs\/remotes\/[^/]+\/(HEAD|main|master)$/.test(ref)),
    ...configured ? [`refs/remotes/origin/${configured}`, `refs/heads/${configured}`] : [],
    ...refs.length === 1 ? refs : [],
  ]);
}

/** The refs that can be a server's default branch, best first. Its `HEAD` may name none yet. */
export async function serverBranches(repository: Repository): Promise<string[]> {
  const head = await gitIn(repository, ["symbolic-ref", "--quiet", "HEAD"]).maybe();
  return [...head ? [head] : [], ...USUAL_BRANCHES.filter((ref) => ref.startsWith("refs/heads/"))];
}

/** The branches that match `patterns`, by ref. A symbolic ref stands for its target. */
export async function listBranches(
  repository: Repository,
  patterns: string[],
): Promise<Map<string, DefaultBranch>> {
  const format = "--format=%(refname) %(objectname) %(symref)";
  const lines = await gitIn(repository, ["for-each-ref", format, ...patterns]).lines();
  return new Map(lines.map((line) => {
    const [listed = "", commit = "", target] = line.split(" ");
    const ref = target || listed;
    return [listed, { name: ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ""), ref, commit }];
  }));
}

/** The first of `refs` that exists. */
export function firstOf(
  branches: Map<string, DefaultBranch>,
  refs: string[],
): DefaultBranch | undefined {
  return refs.map((ref) => branches.get(ref)).find(Boolean);
}

import { gitConfig } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "./git.ts";
import type { DefaultBranch } from "./types.ts";

// Whole ref names, so that a tag called `main` or `origin/main` cannot stand in.
const USUAL = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];

/** The default branch: on a server its own `HEAD`; else the remote's, or failing that the local one. */
export async function findDefaultBranch(
  repo: Repository,
  role: "server" | "clone" = repo.root === repo.commonDir ? "server" : "clone",
): Promise<DefaultBranch | undefined> {
  const head = role === "server" && await gitIn(repo, ["symbolic-ref", "--quiet", "HEAD"]).maybe();
  const usual = head ? [head, ...USUAL] : USUAL;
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

/** A branch's ref as people write it: `main` or `origin/main`. */
export function shortRef(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes|tags)\//, "");
}

function firstOf(branches: Map<string, DefaultBranch>, refs: string[]): DefaultBranch | undefined {
  return refs.map((ref) => branches.get(ref)).find(Boolean);
}

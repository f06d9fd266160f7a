import { addTo } from "../base/groups.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import type { Rewrite } from "../journal/rewrites.ts";
import { followRewrites } from "../links/rewrites.ts";
import type { Move } from "./moves.ts";

/** Does for amends and rebases what `post-rewrite` would have done. Twice is the same as once. */
export async function carryLinks(repository: Repository, moves: Move[]): Promise<void> {
  for (const { old, commit, reason } of moves) {
    const rebased = /\(finish\): returning to (refs\/heads\/\S+)/.exec(reason)?.[1];
    if (reason.startsWith("commit (amend)")) await followRewrites([[old, commit]], repository);
    if (rebased) await followRewrites(await replays(repository, rebased, commit), repository);
  }
}

/** Pairs the commits before and after a rebase by what a replay keeps: author, date and subject. */
async function replays({ root }: Repository, ref: string, tip: string): Promise<Rewrite[]> {
  const list = (...args: string[]): Promise<string[]> =>
    git(["rev-list", ...args, "--"], { cwd: root }).lines();
  const tips = await list("--walk-reflogs", "--max-count=100", ref);
  const before = tips.includes(tip) && tips[tips.indexOf(tip) + 1];
  if (!before) return [];
  // Newest first on both sides, so that commits that look alike pair up in order.
  const lines = await list("--topo-order", "--format=%m%H %at %ae %s", `${before}...${tip}`);
  const side = (mark: string): string[][] =>
    lines.filter((line) => line[0] === mark).map((line) => line.slice(1).split(/ (.*)/, 2));
  const after = new Map<string | undefined, string[]>();
  for (const [commit, key] of side(">")) addTo(after, key, commit!);
  return side("<").flatMap(([old, key]): Rewrite[] => {
    const replay = after.get(key)?.shift();
    return replay ? [[old!, replay]] : [];
  });
}

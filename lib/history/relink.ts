// A forge's squash or rebase makes new commits where no hook runs, and may drop their messages.
import { UserError } from "../base/errors.ts";
import { needCommit, shallowCommits, shallowError, short } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { UNKNOWN_AGENT } from "../links/format.ts";
import type { NewLink } from "../links/store.ts";
import { isSessionId } from "../session/id.ts";
import { logOf } from "./log.ts";
import { type Comparison, isPartOf, type Patch, patchesOf } from "./patches.ts";

/** Which source commits each merged commit was made from. */
export interface Origins {
  kind: "squash" | "rebase";
  commits: { commit: string; sources: string[] }[];
  /** The source commits of a rebase whose change was not found. */
  unconfirmed: string[];
}

interface Sources {
  tip: string;
  /** Newest first. */
  commits: { commit: string; isMerge: boolean }[];
  /** The commits that the branch started from or merged in. */
  bases: string[];
}

/** Finds by content what `merged` was made from; undefined when it is not `from`'s work. */
export async function originsOf(
  repository: Repository,
  merged: string,
  from: string,
): Promise<Origins | undefined> {
  const cutOff = shallowCommits(repository);
  const sources = await sourcesOf(merged, from);
  if ([merged, ...sources.commits.map(({ commit }) => commit)].some((id) => cutOff.includes(id))) {
    throw shallowError("compare the commits");
  }
  return await asSquash(merged, sources) ?? await asRebase(merged, sources);
}

/** The links that give each merged commit the sessions of its sources. Replays are not carried. */
export async function linksFor({ commits }: Origins): Promise<NewLink[]> {
  const entries = await logOf({ commits: commits.flatMap(({ sources }) => sources) });
  const marks = new Map(entries.map(({ commit, sessions }) => [commit, sessions]));
  return commits.flatMap(({ commit, sources }) => {
    const agents = new Map<string, string | undefined>();
    for (const { session, agent } of sources.flatMap((id) => marks.get(id)!)) {
      if (!session || !isSessionId(session)) continue;
      agents.set(session, agents.get(session) ?? agent);
    }
    return Array.from(agents, ([session, agent = UNKNOWN_AGENT]) => ({ commit, session, agent }));
  });
}

async function sourcesOf(merged: string, from: string): Promise<Sources> {
  const range = from.includes("..") ? from : await needCommit(from);
  const args = ["rev-list", "--topo-order", "--parents", "--boundary", `^${merged}`];
  const rows = (await git([...args, "--end-of-options", range, "--"]).lines())
    .map((line) => line.split(" "));
  const commits = rows.flatMap(([commit = "", ...parents]) =>
    commit.startsWith("-") ? [] : { commit, isMerge: parents.length > 1 }
  );
  if (!commits[0]) {
    throw new UserError(
      `'${from}' has no commit that ${short(merged)} does not already contain`,
      "give the branch as it was before the merge, such as a fetched refs/pull/<number>/head",
    );
  }
  const bases = rows.flatMap(([id = ""]) => id.startsWith("-") ? id.slice(1) : []);
  return { tip: commits[0].commit, commits, bases };
}

/** A squash makes the branch's whole change, but for files that the target already had that way. */
async function asSquash(merged: string, sources: Sources): Promise<Origins | undefined> {
  const { tip, bases, commits } = sources;
  const [own, ...wholes] = await patchesOf([[merged], ...bases.map((b): Comparison => [tip, b])]);
  const candidates = wholes.filter((whole) => own && isPartOf(own, whole));
  const [whole] = candidates.sort((a, b) => a.size - b.size);
  if (!whole) return undefined;
  const absent = [...whole.keys()].filter((header) => !own!.has(header));
  const [apart] = absent.length > 0 ? await patchesOf([[merged, tip]]) : [];
  if (absent.some((header) => apart!.has(header))) return undefined;
  const ids = commits.map(({ commit }) => commit).reverse();
  return { kind: "squash", commits: [{ commit: merged, sources: ids }], unconfirmed: [] };
}

/** A rebase leaves a copy of each source commit, in one run that ends at `merged`. */
async function asRebase(merged: string, { commits }: Sources): Promise<Origins | undefined> {
  const ids = commits.flatMap(({ commit, isMerge }) => isMerge ? [] : commit);
  const list = ["rev-list", "--first-parent", "--no-merges", `--max-count=${ids.length}`, merged];
  const landed = await git([...list, "--"]).lines();
  const patches = await patchesOf([...ids, ...landed].map((id): Comparison => [id]));
  const left = new Map(ids.map((id, i) => [id, patches[i]!]));
  const pairs = landed.flatMap((commit, i) => {
    const copy = patches[ids.length + i]!;
    const source = firstKey(left, (patch) => patch.size === copy.size && isPartOf(copy, patch));
    return source && left.delete(source) ? { commit, sources: [source] } : [];
  });
  if (pairs[0]?.commit !== merged) return undefined;
  return { kind: "rebase", commits: pairs.reverse(), unconfirmed: [...left.keys()].reverse() };
}

function firstKey(
  patches: Map<string, Patch>,
  test: (patch: Patch) => boolean,
): string | undefined {
  for (const [id, patch] of patches) if (test(patch)) return id;
}

// Decides which commits a re-tag replaces and which refs move. Nothing here writes.
import { addTo } from "../base/groups.ts";
import { short } from "../git/commits.ts";
import { asLines, readRaw } from "../git/objects.ts";
import type { Ref } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { sessionsIn, tagMessage } from "../trailer/tag.ts";
import { ancestors, boundary, type Commit, descendants, type Graph, readGraph } from "./graph.ts";
import { type Pin, readPins } from "./pins.ts";
import { isSigned, parseCommit, type RawCommit, valuesOf } from "./raw_commit.ts";

/** A wish to tag some commits. */
export interface TagRequest {
  repository: Repository;
  sessionId: string;
  /** Every ref of the repository. */
  refs: Ref[];
  /** The commits to tag, and their ancestors down to those that are published. */
  graph: Graph;
  wanted: Set<string>;
  /** Whether a remote-tracking ref may reach a wanted commit. */
  published?: boolean;
  /** Commits that the caller needs left as they are. */
  pins: Pin[];
  /** Whether a signed commit is the session's own, so that it may be signed again. */
  maySign(commit: Commit): boolean;
}

/** What a re-tag will do. */
export interface RewritePlan {
  /** The commits to replace, parents first, with their new messages and still their old parents. */
  commits: Map<string, RawCommit>;
  /** Those of them that gain the tag. */
  tagged: string[];
  /** The commits that stay untagged, by reason. */
  refused: Map<string, string[]>;
  /** The branches to move, and `HEAD` if it is detached on a replaced commit. */
  moves: Ref[];
  /** Other refs and worktrees that stay on replaced commits. */
  left: string[];
}

/** Refs that are not the user's history, or that are meant to stay behind. */
const IGNORED = /^refs\/(remotes\/|notes\/|replace\/|prefetch\/|original\/|stash$)/;

/** Plans one rewrite for all branches, leaving out each commit whose rewrite would do harm. */
export async function planRewrite(request: TagRequest): Promise<RewritePlan> {
  const { repository, sessionId, wanted } = request;
  const [held, detached] = await Promise.all([
    readPins(repository, request.refs),
    detachedHeads(repository),
  ]);
  const pins = held.concat(request.pins);
  const refs = request.refs.filter(({ name, target }) => !target && !IGNORED.test(name))
    .concat(detached);
  const isMovable = ({ name }: Ref): boolean => name === "HEAD" || name.startsWith("refs/heads/");

  // Everything in the repository that descends from a wanted commit, and nothing below them.
  const isWanted = ({ id }: Commit): boolean => wanted.has(id);
  const below = boundary(descendants(request.graph, isWanted)).map((id) => `^${id}`);
  const input = asLines([...refs.map(({ id }) => id), ...pins.map(([id]) => id), ...below]);
  const args = ["--ignore-missing", "--stdin", ...request.published ? [] : ["--not", "--remotes"]];
  const graph = descendants(await readGraph({ args, input }), isWanted);
  const onBranches = ancestors(graph, refs.filter(isMovable).map(({ id }) => id));
  const raws = await readRaw([...onBranches.keys()]);
  const stored = new Map(Array.from(raws, ([id, raw]) => [id, parseCommit(raw)]));

  const reasons = new Map<string, string>();
  for (const [id, reason] of pins.concat(signaturePins(request, onBranches, stored))) {
    for (const pinned of ancestors(graph, [id], reasons).keys()) reasons.set(pinned, reason);
  }
  const messages = new Map<string, string>();
  const refused = new Map<string, string[]>();
  for (const id of wanted) {
    const before = stored.get(id)?.message;
    const after = tagMessage(before ?? "", [sessionId]);
    // A tag that the next push cannot read back would stop that push too, and each one after it.
    const reads = after !== before && sessionsIn(after).includes(sessionId);
    const reason = reasons.get(id) ?? (before === undefined ? "not on any branch" : undefined) ??
      (reads ? undefined : "the message is empty or cannot hold a trailer");
    if (reason) addTo(refused, reason, id);
    else messages.set(id, after);
  }

  const changed = descendants(graph, ({ id }) => messages.has(id));
  const commits = new Map<string, RawCommit>();
  for (const [id, { headers, message }] of stored) {
    if (changed.has(id)) commits.set(id, { headers, message: messages.get(id) ?? message });
  }
  const affected = refs.filter(({ id }) => changed.has(id));
  const left = affected.filter((ref) => !isMovable(ref)).map(({ name }) => name);
  return {
    commits,
    tagged: [...messages.keys()],
    refused,
    moves: affected.filter(isMovable),
    left,
  };
}

function signaturePins(request: TagRequest, graph: Graph, stored: Map<string, RawCommit>): Pin[] {
  return [...stored].flatMap(([id, commit]) => {
    // A merge of a signed tag holds that tag, which names the merged commit.
    const pins = valuesOf(commit, "mergetag").map((tag): Pin => [
      /^object (\w+)/.exec(tag)?.[1] ?? id,
      `merge ${short(id)} holds a signed tag of the old history`,
    ]);
    if (isSigned(commit) && !request.maySign(graph.get(id)!)) {
      pins.push([id, `${short(id)} has a signature that is not this session's`]);
    }
    return pins;
  });
}

/** Detached heads: this worktree's as `HEAD`, and the others under their folders' names. */
async function detachedHeads({ root, gitDir }: Repository): Promise<Ref[]> {
  const list = await git(["worktree", "list", "--porcelain"]).text();
  return Array.from(list.matchAll(/^worktree (.+)\nHEAD (\w+)\ndetached$/gm), ([, path, id]) => {
    // Git lists a submodule under its git folder.
    const current = path === root || path === gitDir;
    return { name: current ? "HEAD" : path!, id: id!, current };
  });
}

import { LIMITS } from "../base/limits.ts";
import { records } from "../base/text.ts";
import { peel } from "../git/objects.ts";
import { git } from "../git/run.ts";
import { sessionStart } from "../journal/session_start.ts";
import type { Session } from "../session/resolve.ts";
import { type Commit, type Graph, readGraph, type Walk } from "./graph.ts";
import { type Push, unpublished } from "./updates.ts";

/** A push, and the commits that it publishes. */
export interface Survey extends Push {
  /** The unpublished commits of all its refs. */
  graph: Graph;
  /** Whether there are so many that `graph` has only the newest. */
  isCut: boolean;
  /** The commit that each local or remote id is or tags, where this clone holds one. */
  commits: Map<string, string>;
}

/** Reads what a push publishes: one process for new commits on a branch, else two. */
export async function surveyPush(push: Push, cwd?: string): Promise<Survey> {
  // Notes and stashes are commits only in form.
  const updates = push.updates.filter(({ localRef, remoteRef }) =>
    ![localRef, remoteRef].some((ref) => /^refs\/(notes\/|stash$)/.test(ref))
  );
  const { args, input } = asArguments(unpublished(updates, push.published));
  const graph: Graph = updates.some(({ localId }) => localId)
    ? await readGraph({ args: [`--max-count=${LIMITS.pushCommits}`, ...args], input }, cwd)
    : new Map();
  const ids = new Set(
    updates.flatMap(({ localId, remoteId }) => [localId ?? [], remoteId ?? []].flat()),
  );
  const commits = new Map<string, string>();
  for (const { id, parents } of graph.values()) {
    for (const known of [id, ...parents]) if (ids.delete(known)) commits.set(known, known);
  }
  for (const [id, commit] of await peel([...ids], cwd)) commits.set(id, commit);
  return { ...push, updates, graph, isCut: graph.size === LIMITS.pushCommits, commits };
}

/** Input reaches git only when the hook is next idle. With arguments, git works beside the guard. */
function asArguments({ args, input }: Required<Walk>): Walk {
  if (input.length > 4096) return { args, input };
  return { args: [...args.flatMap((arg) => arg === "--stdin" ? records(input) : arg), "--"] };
}

/** The committer that git would record now, as `Name <email>`; undefined when it has none. */
export async function currentIdentity(cwd?: string): Promise<string | undefined> {
  const ident = await git(["var", "GIT_COMMITTER_IDENT"], { cwd }).text().catch(() => "");
  return /^.*>/.exec(ident)?.[0];
}

/**
 * A test of whether a session made an unpublished commit: its committer is the current identity,
 * and neither date is before the session's start. A session with no start made none.
 */
export async function madeBy(session: Session, cwd?: string): Promise<(commit: Commit) => boolean> {
  const start = sessionStart(session);
  if (start === undefined) return () => false;
  const identity = await currentIdentity(cwd);
  return ({ committer, earliest }) =>
    committer === identity && earliest >= Math.floor(start / 1000);
}

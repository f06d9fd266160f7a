// What a push does to each ref: the commits that it adds, and those that it takes away.
import { inParallel } from "../base/parallel.ts";
import { asLines, lookUp } from "../git/objects.ts";
import { listRefs } from "../git/refs.ts";
import type { Session } from "../session/resolve.ts";
import type { PushKind } from "./format.ts";
import { ancestors, boundary, type Commit, descendants, type Graph, readGraph } from "./graph.ts";
import { currentIdentity, madeBy, type Survey } from "./survey.ts";
import type { RefUpdate } from "./updates.ts";

/** Some history: what `tips` reach and `boundary` does not. */
export interface Span {
  /** Each under its name on the remote. */
  tips: { id: string; ref: string }[];
  ids: string[];
  boundary: string[];
}

/** One ref of a push. */
export interface Change extends RefUpdate {
  kind: PushKind;
  /** The new commits that are worth capturing. */
  added: Graph;
  /** Whether its commits go into one bundle with other refs'. `added` then leaves out older tips'. */
  isPooled: boolean;
  /** What a forced push or a deletion destroys; none when this clone does not hold it. */
  displaced?: Span;
}

/** Where a push is judged, and what its command line allows. */
export interface Circumstances {
  cwd?: string;
  session?: Session;
  /** False when nothing forces any ref. */
  mayForce: boolean;
}

/** With more refs than this, a bundle for each would repeat their common history too often. */
const CROWD = 16;

/** Judges each ref of a push. A push that only adds commits to known history takes no process. */
export async function describeChanges(survey: Survey, given: Circumstances): Promise<Change[]> {
  const { cwd, mayForce } = given;
  const commitOf = (id?: string): string | undefined => id && survey.commits.get(id);
  const strange = survey.updates.flatMap(({ remoteId }) =>
    remoteId && !commitOf(remoteId) ? remoteId : []
  );
  const held = new Set([...survey.commits.keys(), ...await lookUp(strange, cwd)]);
  let trim: Promise<(graph: Graph) => Graph> | undefined;
  let doomed: Promise<Graph> | undefined;
  const tips = survey.updates.map(({ localId }) => commitOf(localId));
  const isCrowd = tips.filter((tip) => tip && survey.graph.has(tip)).length > CROWD;
  const shares = isCrowd ? shareOut(survey, tips, await ownPart(given)) : undefined;

  return await inParallel(survey.updates, async (update): Promise<Change> => {
    const { localId, remoteId, remoteRef } = update;
    const [tip, old] = [commitOf(localId), commitOf(remoteId)];
    const share = shares?.get(tip);
    let added: Graph = shares ? share ?? new Map() : ancestors(survey.graph, [tip]);
    const base = boundary(added);
    const isUnbounded = !shares && added.size > 0 && (base.length === 0 || survey.isCut);
    if (isUnbounded) added = (await (trim ??= ownPart(given)))(added);
    const as = (kind: PushKind, displaced?: Span): Change => ({
      ...update,
      kind,
      added,
      isPooled: !!share,
      displaced,
    });

    if (!remoteId) return as(localId ? "create" : "delete");
    const isTag = remoteRef.startsWith("refs/tags/");
    // Git also calls the hook for updates that it then refuses: "fetch first", "already exists".
    if (localId && (update.forced === false || (!mayForce && (isTag || !old)))) return as("update");
    if (old && !isTag && base.includes(old)) return as("update");
    const kind = localId ? "force" : "delete";
    if (!held.has(remoteId)) return as(kind);
    const going = old &&
      await (tip ? commitsBetween([tip], [old], cwd) : doomed ??= deletedCommits(survey, cwd));
    const lost: Graph = going ? ancestors(going, [old]) : new Map();
    const displaced = {
      tips: [{ id: remoteId, ref: remoteRef }],
      ids: [...lost.keys()],
      boundary: old && lost.size === 0 ? [old] : boundary(lost),
    };
    // A tag's move loses the old tag, even when the new commit descends from the old one.
    return tip && old && !isTag && displaced.ids.length === 0 ? as("update") : as(kind, displaced);
  });
}

/** Gives each commit worth capturing to the oldest tip that reaches it, in one walk for them all. */
function shareOut(
  { graph, isCut }: Survey,
  tips: (string | undefined)[],
  trim: (graph: Graph) => Graph,
): Map<string | undefined, Graph> {
  const unbounded = isCut ? graph : descendants(graph, ({ parents }) => parents.length === 0);
  const own = trim(unbounded);
  const left = descendants(graph, ({ id }) => own.has(id) || !unbounded.has(id));
  const wanted = new Set(tips);
  return new Map(
    [...left.keys()].filter((id) => wanted.has(id)).map((tip) => {
      const share = ancestors(left, [tip]);
      for (const id of share.keys()) left.delete(id);
      return [tip, share];
    }),
  );
}

/**
 * For history that nothing published bounds. A session's part starts at its first commit; with no
 * session it is the current identity's commits above the last one by anyone else.
 */
async function ownPart({ session, cwd }: Circumstances): Promise<(graph: Graph) => Graph> {
  if (session) {
    const isOwn = await madeBy(session, cwd);
    const isStart = (commit: Commit): boolean =>
      commit.sessions.length > 0 ? commit.sessions.includes(session.id) : isOwn(commit);
    return (graph) => descendants(graph, isStart);
  }
  const identity = await currentIdentity(cwd);
  return (graph) => {
    const others = [...graph.values()].filter(({ committer }) => committer !== identity);
    const theirs = ancestors(graph, others.map(({ id }) => id));
    return descendants(graph, ({ id }) => !theirs.has(id));
  };
}

/** What the push takes away from refs that it leaves with no commit, in one walk for them all. */
async function deletedCommits({ updates, commits }: Survey, cwd?: string): Promise<Graph> {
  const deletions = updates.filter(({ localId = "" }) => !commits.has(localId));
  const tips = deletions.flatMap(({ remoteId = "" }) => commits.get(remoteId) ?? []);
  return await commitsBetween(await lastingTips(updates, cwd), tips, cwd);
}

/**
 * The tips whose history outlives a deletion. Default branches are preferred, since any other
 * tracking ref may stand for a branch that the remote has dropped.
 */
async function lastingTips(updates: RefUpdate[], cwd?: string): Promise<string[]> {
  const going = new Set(updates.map(({ remoteRef }) => remoteRef));
  const refs = await listRefs(cwd, "refs/remotes/");
  const heads = new Set(refs.map(({ target }) => target));
  const staying = refs.filter(({ name, target }) => {
    // A remote's name may hold slashes too, so each tail of the name could be the branch.
    const parts = name.split("/");
    return !target && !parts.some((_, i) => going.has(`refs/heads/${parts.slice(i).join("/")}`));
  });
  const defaults = staying.filter(({ name }) =>
    heads.has(name) || /^refs\/remotes\/[^/]+\/(main|master)$/.test(name)
  );
  return (defaults.length > 0 ? defaults : staying).map(({ id }) => id);
}

function commitsBetween(bases: string[], tips: string[], cwd?: string): Promise<Graph> {
  return readGraph(
    { args: ["--stdin"], input: asLines([...tips, ...bases.map((id) => `^${id}`)]) },
    cwd,
  );
}

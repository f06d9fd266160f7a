// The moves of a work tree's `HEAD`, and which of them made a commit.
import { decode } from "../base/text.ts";
import { readObjects } from "../git/batch.ts";
import { currentBranch } from "../git/commits.ts";
import { readReflog } from "../git/reflog.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import type { Context, JournalEvent } from "../journal/events.ts";
import { taggedSessions } from "../links/marks.ts";
import type { Stretch } from "./window.ts";

/** One move of `HEAD`. */
export interface Move {
  old: string;
  commit: string;
  /** The reflog's message. */
  reason: string;
  branch?: string;
}

/** The moves that make a commit. A rebase or a cherry-pick only replays one. */
const MAKES = /^(commit(?! \(cherry-pick)|revert|(merge|pull)\b.*: Merge made)/;

/** The moves of a stretch, oldest first. */
export function movesOf(stretch: Stretch): Promise<Move[]> {
  return stretch.to === undefined ? movesByTime(stretch) : movesInReflog(stretch);
}

/** The moves that made a commit which git still has, each with the sessions in its tags. */
export async function commitsMade(
  { root }: Repository,
  moves: Move[],
): Promise<(Move & { sessions: string[] })[]> {
  const made = moves.filter(({ reason }) => MAKES.test(reason));
  const objects = await readObjects(made.map(({ commit }) => commit), { cwd: root });
  return objects.flatMap((object, at) =>
    object ? { ...made[at]!, sessions: taggedSessions(decode(object.bytes)) } : []
  );
}

/** The journal's event for a commit that the session wrote. */
export function commitEvent({ commit, branch }: Move, context: Context): JournalEvent {
  return {
    event: "commit",
    "vcs.ref.head.revision": commit,
    "vcs.ref.head.name": branch,
    ...context,
  };
}

async function movesInReflog({ repository, from, to, since }: Stretch): Promise<Move[]> {
  // A reflog that has shrunk was expired, and its old positions mean nothing. One that seemed empty
  // may only have been hidden from git, by a branch with no commit.
  const start = from && from < to! ? from : undefined;
  const entries = await readReflog(repository, start ?? 0, to!);
  let branch = await currentBranch(repository);
  // Newest first, to follow each checkout back to the branch that it left.
  return entries.reverse().flatMap(({ old, commit, seconds, reason }) => {
    if (start === undefined && seconds < Math.floor(since / 1000)) return [];
    const move = { old, commit, reason, branch };
    const left = /^checkout: moving from (\S+)/.exec(reason)?.[1];
    if (left) branch = /^[0-9a-f]{40,}$/.test(left) ? undefined : left;
    return move;
  }).reverse();
}

/** With no reflog: the unpublished commits that were first written within the window. */
async function movesByTime({ repository, since }: Stretch): Promise<Move[]> {
  const second = Math.floor(since / 1000);
  const args = ["--timestamp", `--max-age=${second}`, "--format=%at", "--ignore-missing", "HEAD"];
  const listed = await git(["rev-list", "--reverse", ...args, "--not", "--remotes"], {
    cwd: repository.root,
  }).text();
  const commits = Array.from(listed.matchAll(/commit (\w+)\n(\d+)/g))
    .flatMap(([, commit, written]) => Number(written) >= second ? commit! : []);
  const branch = commits.length > 0 ? await currentBranch(repository) : undefined;
  return commits.map((commit) => ({ old: "", commit, reason: "commit", branch }));
}

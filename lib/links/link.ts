import { enterPhase } from "../base/budget.ts";

import { stat } from "../base/files.ts";
import type { Repository } from "../git/repository.ts";
import { commitOf, currentBranch, shallowCommits, shallowError, short } from "../git/commits.ts";
import { git } from "../git/run.ts";
import { changesOf } from "./changes.ts";
import { coverage, journaledWrites, lookback, matchWrites, writesInWindow } from "./match.ts";
import { addLinks, addMissingLinks, type FoundLink } from "./store.ts";
import { forgetWritesBefore, readWrites } from "./writes.ts";

/** What linking one commit found. */
export interface Linking {
  commit: string;
  /** How many files the commit changed. */
  files: number;
  links: FoundLink[];
}

/** Links the commit that was just made, from the index of writes alone. A replay is passed over. */
export async function linkNewCommit(repository: Repository): Promise<void> {
  const has = (name: string): boolean => !!stat(`${repository.gitDir}/${name}`);
  if (!stat(`${repository.commonDir}/byline/writes`)) return;
  if (["rebase-merge", "CHERRY_PICK_HEAD", "REVERT_HEAD"].some(has)) return;
  const [changes, replay, limits] = await Promise.all([
    changesOf("HEAD"),
    lastReplay(),
    lookback(),
  ]);
  const covered = coverage(changes);
  const writes = await writesInWindow(
    changes,
    limits,
    (window) => [...readWrites(repository, covered.keys(), window)],
  );
  const links = matchWrites(changes.commit, covered, writes);
  forgetWritesBefore(repository, Date.now() - limits.max);
  if (links.length === 0 || replay === changes.commit) return;
  enterPhase("write note");
  await addLinks(repository, links, "files", await currentBranch(repository));
}

/** Links any commit (a full id), from the journals as well as the index. */
export async function linkCommit(
  repository: Repository,
  commit: string,
  dryRun: boolean,
): Promise<Linking> {
  if (shallowCommits(repository).includes(commit)) {
    throw shallowError(`tell what ${short(commit)} changed`);
  }
  const [changes, limits, head] = await Promise.all([
    changesOf(commit),
    lookback(),
    commitOf("HEAD"),
  ]);
  const covered = coverage(changes);
  const writes = await writesInWindow(changes, limits, (window) => [
    ...readWrites(repository, covered.keys(), window),
    ...journaledWrites(repository, window),
  ]);
  const links = matchWrites(commit, covered, writes);
  // Git cannot say which branch an older commit was made on.
  const branch = commit === head ? await currentBranch(repository) : undefined;
  const found = await addMissingLinks(repository, links, { reason: "files", branch, dryRun });
  return { commit, files: changes.files.size, links: found };
}

/**
 * The commit that `HEAD` last moved to, if it is a cherry-pick or a revert. After a conflict or an
 * editor, git has cleared their state by the time of `post-commit`. The reflog still tells, and for
 * a resolved revert, git's own subject does.
 */
async function lastReplay(): Promise<string | undefined> {
  const args = ["log", "-1", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD"];
  const entry = await git([...args, "--"]).text();
  const replay = /^(\w+) (revert:|cherry-pick:|commit \(cherry-pick\):|commit: (Revert|Reapply) ")/;
  return replay.exec(entry)?.[1];
}

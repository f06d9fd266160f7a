import { UserError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { records } from "../base/text.ts";
import type { Repository } from "./repository.ts";
import { git, type GitOptions } from "./run.ts";

/** The commit that a revision names, if any. */
export function commitOf(revision: string, options?: GitOptions): Promise<string | undefined> {
  // The text after `:/` is a pattern to its end, and it can only find a commit.
  const peeled = revision.startsWith(":/") ? revision : `${revision}^{commit}`;
  return git(["rev-parse", "--quiet", "--verify", "--end-of-options", peeled], options).maybe();
}

/**
 * The commit that a revision from the user names.
 *
 * @throws {UserError} when it names none
 */
export async function needCommit(revision: string, options?: GitOptions): Promise<string> {
  const commit = await commitOf(revision, options);
  if (commit) return commit;
  throw new UserError(`'${revision}' is not a commit here`, "check the name, or fetch it first");
}

/** The commits at which a shallow clone's history is cut off. */
export function shallowCommits({ commonDir }: Repository): string[] {
  return records(readText(`${commonDir}/shallow`) ?? "");
}

/** How to get the rest of a shallow clone's history. */
export const UNSHALLOW =
  "run 'git fetch --unshallow' and try again; in GitHub Actions set 'fetch-depth: 0'";

/** The failure to do `action` because history is cut off. */
export function shallowError(action: string): UserError {
  return new UserError(`cannot ${action}: the clone is shallow`, UNSHALLOW);
}

/** The branch that is checked out, if any. Seldom starts a process. */
export async function currentBranch({ gitDir, root }: Repository): Promise<string | undefined> {
  const [, named] = /^ref: refs\/heads\/(.+)/.exec(readText(`${gitDir}/HEAD`) ?? "") ?? [];
  // Under reftable the file is only a placeholder.
  return named === ".invalid"
    ? await git(["branch", "--show-current"], { cwd: root }).text() || undefined
    : named;
}

/** An id, shortened for a message. */
export function short(id: string): string {
  return id.slice(0, 10);
}

// Under `--no-verify`, which a rebase passes too, git runs no hook between the editor and the
// commit. So the ids are noted beforehand, and a commit that lost them is replaced afterwards.
import { readText, remove, replaceFile } from "../base/files.ts";
import { callingGit } from "../git/caller.ts";
import type { Repository } from "../git/repository.ts";

/** What `prepare-commit-msg` leaves for the `post-commit` of the same git process. */
export interface Unchecked {
  v: 1;
  gitPid: number;
  ids: string[];
  amend: boolean;
}

/** The launcher starts byline after a commit when this file exists. */
function notePath({ gitDir }: Repository): string {
  return `${gitDir}/BYLINE_UNCHECKED`;
}

/** Notes the tags that the commit must have once the editor is done. */
export function noteUnchecked(repository: Repository, note: Omit<Unchecked, "v">): void {
  replaceFile(notePath(repository), JSON.stringify({ v: 1, ...note }));
}

/** Takes the note away, and gives it unless it was for a commit that aborted. */
export async function takeUnchecked(repository: Repository): Promise<Unchecked | undefined> {
  const text = readText(notePath(repository));
  if (text === undefined) return undefined;
  remove(notePath(repository));
  const note: Unchecked = JSON.parse(text);
  return note.gitPid === (await callingGit())?.pid ? note : undefined;
}

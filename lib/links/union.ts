import { fromByteString, toByteString } from "../base/text.ts";
import { commitNotes, listNotes, readNotes } from "../git/notes.ts";
import { git, GitError } from "../git/run.ts";
import { LINKS_REF, mergeNotes } from "./format.ts";

/**
 * Merges a remote's notes commit into the repository's own notes, keeping every line of both.
 * `git notes merge` would sort a note's lines, and can lose a link that is written meanwhile.
 * If one is, this does nothing, and the push that follows is refused and comes back here.
 */
export async function mergeCopy(theirTip: string): Promise<void> {
  const tip = await git(["rev-parse", "--verify", LINKS_REF]).text();
  const [contained, ourList, theirList] = await Promise.all([
    git(["merge-base", "--is-ancestor", theirTip, tip]).maybe(),
    listNotes(tip),
    listNotes(theirTip),
  ]);
  if (contained !== undefined) return;
  const differing = [...theirList].flatMap(([id, { blob }]) =>
    ourList.get(id)?.blob === blob ? [] : id
  );
  const [ours, theirs] = await Promise.all([
    readNotes(tip, differing),
    readNotes(theirTip, differing),
  ]);
  const contents = new Map(Array.from(theirs.notes, ([id, { bytes }]) => {
    const own = ours.notes.get(id)?.bytes;
    // Theirs go first, so that every clone comes to the same text.
    return [id, own ? fromByteString(mergeNotes(toByteString(bytes), toByteString(own))) : bytes];
  }));
  try {
    await commitNotes(LINKS_REF, ours, { message: "Merge links", contents, merge: theirTip });
  } catch (error) {
    if (!(error instanceof GitError && error.code === 1)) throw error;
  }
}

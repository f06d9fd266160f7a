import { addTo } from "../base/groups.ts";
import { currentRepository, cwdFor, type Repository } from "../git/repository.ts";
import type { Rewrite } from "../journal/rewrites.ts";
import { mergeNotes } from "./format.ts";
import { editLinkNotes, readLinkNotes } from "./store.ts";

/**
 * Carries links from rewritten commits to their replacements, and tidies those notes. The old
 * commits keep theirs, as with git's own copying.
 */
export async function followRewrites(
  pairs: Rewrite[],
  repository: Repository = currentRepository(),
): Promise<void> {
  const notes = await readLinkNotes(pairs.map(([old]) => old), cwdFor(repository));
  const carried = new Map<string, string[]>();
  for (const [old, replacement] of pairs) {
    const note = notes.get(old);
    if (note) addTo(carried, replacement, note);
  }
  if (carried.size === 0) return;
  await editLinkNotes(
    repository,
    [...carried.keys()],
    "Carry links to rewritten commits",
    (commit, note) => mergeNotes(note, ...carried.get(commit)!),
  );
}

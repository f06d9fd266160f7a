import { UserError } from "../base/errors.ts";
import { fromByteString, toByteString } from "../base/text.ts";
import { asLines, rawGit } from "../git/objects.ts";
import { LITTLE_MEMORY } from "./bundle.ts";
import type { Draft, DraftFile } from "./draft.ts";
import { FILES } from "./format.ts";
import type { Commit } from "./graph.ts";

// Plumbing, because `format.*` and `diff.*` settings change or break `git format-patch`.
const COMMAND = [
  ...LITTLE_MEMORY,
  ...["-c", "diff.suppressBlankEmpty=false", "-c", "core.quotePath=true"],
  ...["diff-tree", "--stdin", "--root", "--always", "--pretty=email", "--encoding=UTF-8"],
  ...["--patch", "--stat=72", "--full-index", "--find-renames=100%", "--ignore-submodules=none"],
];

/** Writes a patch for each commit, as `git am` takes them, from one process. */
export async function writePatches(
  draft: Draft,
  commits: Commit[],
  { patchBytes, deadline, cwd }: { patchBytes: number; deadline: number; cwd?: string },
): Promise<void> {
  draft.folder(FILES.patches);
  const width = Math.max(4, `${commits.length}`.length);
  const markOf = (i: number): string => `From ${commits[i]?.id} Mon Sep 17 00:00:00 2001\n`;
  // With no index to read, the size of the work tree costs nothing.
  const options = { cwd, input: asLines(commits.map(({ id }) => id)), env: { GIT_INDEX_FILE: "" } };
  let file: DraftFile | undefined;
  let next = 0, bytes = 0, text = "";
  const take = (length: number): void => {
    file?.write(fromByteString(text.slice(0, length)));
    text = text.slice(length);
  };
  try {
    for await (const chunk of rawGit(COMMAND, options).stream({ reuse: true })) {
      if ((bytes += chunk.length) > patchBytes) throw new UserError("they are too large");
      if (performance.now() > deadline) throw new UserError("they take too long");
      text += toByteString(chunk);
      for (let at; next < commits.length && (at = text.indexOf(markOf(next))) >= 0;) {
        take(at);
        file?.close();
        file = undefined;
        const slug = commits[next]!.slug.replace(/[^\w-]+/g, "-").replace(/-+$/, "");
        file = draft.open(`${FILES.patches}/${`${++next}`.padStart(width, "0")}-${slug}.patch`);
      }
      // The next patch's first line may have begun in this piece.
      take(Math.max(0, text.length - markOf(0).length));
    }
    take(text.length);
  } finally {
    file?.close();
  }
}

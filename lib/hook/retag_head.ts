import { say } from "../base/print.ts";
import { short } from "../git/commits.ts";
import { readRaw } from "../git/objects.ts";
import { git } from "../git/run.ts";
import { logRewrites, type Rewrite } from "../journal/rewrites.ts";
import { followRewrites } from "../links/rewrites.ts";
import { parseCommit } from "../push/raw_commit.ts";
import { writeCommits } from "../push/rewrite_objects.ts";
import { rewriteLines } from "../push/rewrite_refs.ts";
import { blankedMessage, tagMessage } from "../trailer/tag.ts";
import { withCommitBudget } from "./budget.ts";
import type { HookCall } from "./call.ts";
import type { Unchecked } from "./unchecked.ts";

/** Replaces the commit just made with a tagged one, if its editor dropped or buried the tags. */
export async function retagHead({ session, repository }: HookCall, note: Unchecked): Promise<void> {
  const [rewrite] = await withCommitBudget("tag after the editor", async () => {
    const id = await git(["rev-parse", "HEAD"]).text();
    const { headers, message } = parseCommit((await readRaw([id])).get(id) ?? "");
    const tagged = blankedMessage(message, {}) === undefined
      ? tagMessage(message, note.ids)
      : message;
    return tagged === message
      ? []
      : await writeCommits(new Map([[id, { headers, message: tagged }]]));
  });
  if (!rewrite) return;
  const [old, replacement] = rewrite;
  await git(["update-ref", "-m", "byline: tag after the editor", "HEAD", replacement, old]).text();
  say(`tagged commit ${short(old)}, which is now ${short(replacement)}`);
  if (session) logRewrites(session.id, "retag", repository.commonDir, [rewrite]);
  if (!note.amend) return;
  // Git is about to copy the amended commit's notes to the commit that it made, not to this one.
  const amended: Rewrite[] = [[await git(["rev-parse", "HEAD@{2}"]).text(), replacement]];
  await git(["notes", "copy", "--for-rewrite=amend"], { input: rewriteLines(amended) }).text();
  await followRewrites(amended, repository);
}

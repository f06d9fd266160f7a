// `post-rewrite`: logs each old and new commit, and lets their links follow.
import { stat } from "../lib/base/files.ts";
import { records } from "../lib/base/text.ts";
import { withoutDropped } from "../lib/git/rebase.ts";
import { withCommitBudget } from "../lib/hook/budget.ts";
import type { HookCall } from "../lib/hook/call.ts";
import { logRewrites, type Rewrite } from "../lib/journal/rewrites.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { pendingFixups } from "../lib/trailer/commit.ts";

export default async function postRewrite(call: HookCall): Promise<void> {
  const { args: [mode = ""], input, session, repository: { gitDir, commonDir } } = call;
  // The rebase reports its fixups again when it ends.
  if (mode === "amend" && pendingFixups(gitDir).length > 0) return;
  const given = records(input).map((line) => line.split(" ", 2) as Rewrite);
  const pairs = (mode === "rebase" ? withoutDropped(given, gitDir) : given)
    .filter(([old, replacement]) => replacement && old !== replacement);
  if (session) {
    await failOpen(call, "log the rewrite", () => logRewrites(session.id, mode, commonDir, pairs));
  }
  if (stat(`${commonDir}/byline/linked`)) {
    const { followRewrites } = await import("../lib/links/rewrites.ts");
    await withCommitBudget("follow links", () => followRewrites(pairs));
  }
}

// `post-commit`: puts back tags that an editor lost, and links the commit to the sessions that
// wrote its files.
import { withCommitBudget } from "../lib/hook/budget.ts";
import type { HookCall } from "../lib/hook/call.ts";
import { takeUnchecked } from "../lib/hook/unchecked.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { linkNewCommit } from "../lib/links/link.ts";

export default async function postCommit(call: HookCall): Promise<void> {
  await failOpen(call, "tag the commit", async () => {
    const note = await takeUnchecked(call.repository);
    if (note) await (await import("../lib/hook/retag_head.ts")).retagHead(call, note);
  });
  await failOpen(
    { ...call, quietOverruns: true },
    "link the commit",
    () => withCommitBudget("match writes", () => linkNewCommit(call.repository)),
  );
}

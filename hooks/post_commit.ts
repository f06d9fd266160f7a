// `post-commit`: links the commit to the sessions that wrote its files.
import { withCommitBudget } from "../lib/hook/budget.ts";
import type { HookCall } from "../lib/hook/call.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { linkNewCommit } from "../lib/links/link.ts";

export default async function postCommit(call: HookCall): Promise<void> {
  await failOpen(
    { ...call, quietOverruns: true },
    "link the commit",
    () => withCommitBudget("match writes", () => linkNewCommit(call.repository)),
  );
}

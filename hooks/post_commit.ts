import { withBudget } from "../lib/base/budget.ts";
import type { Hook } from "../lib/hook/call.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { linkNewCommit } from "../lib/links/link.ts";
import { numberSetting } from "../lib/session/settings.ts";

const hook: Hook = (call) => {
  const reporter = { ...call, quietOverruns: true };
  return failOpen(reporter, "link the commit", async () => {
    const seconds = await numberSetting("linkTimeout", 3, call.repository.root);
    await withBudget(seconds * 1000, "match writes", () => linkNewCommit(call.repository));
  });
};

export default hook;

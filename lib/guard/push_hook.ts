import { printToStderr } from "../base/print.ts";
import type { HookCall } from "../hook/call.ts";
import { warn } from "../journal/warn.ts";
import { loadPolicy } from "../policy/load.ts";
import type { RefUpdate } from "../push/updates.ts";

/** Judges a push from git's `pre-push` hook, where a policy exists. */
export async function guardPush(call: HookCall, updates: RefUpdate[]): Promise<"stop" | void> {
  if (updates.length === 0) return;
  const sessionId = call.session?.id;
  const policy = await loadPolicy(call.repository, sessionId);
  if (!policy.exists) return;
  const { problem } = policy;
  if (problem) await warn(call, `cannot read the policy: ${problem.message}`, problem.hint);

  const [{ judgePush }, { mentionApprovals, objection }] = await Promise.all([
    import("./pushed.ts"),
    import("./wording.ts"),
  ]);
  const verdict = await judgePush(call.repository, policy, updates, { hook: "git", sessionId });
  const refusal = objection({ ...verdict, problem: undefined }, "the policy stops this push");
  if (!refusal) return mentionApprovals(verdict);
  printToStderr(`${refusal}\n`);
  return "stop";
}

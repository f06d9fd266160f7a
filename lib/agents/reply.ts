import { print, printToStderr } from "../base/print.ts";
import type { Decision } from "../session/activity.ts";
import type { AgentCall } from "./call.ts";

const ASK_THE_PERSON = "This needs a person's approval, and you have no prompt for it. " +
  "Ask the person you are working for to do it themselves or to change the policy; " +
  "do not work around it.";

/** A decision as the agent can take it: where it cannot ask, it is denied and told to ask. */
export function bearable(call: AgentCall, decision: Decision | undefined): Decision | undefined {
  if (decision?.kind !== "ask" || call.protocol.asksOn?.includes(call.nativeEvent)) return decision;
  return { kind: "deny", reason: `${decision.reason}\n${ASK_THE_PERSON}` };
}

/** Prints the agent's own form of a decision, and gives the exit code. No decision prints nothing. */
export function deliver(
  { dialect, nativeEvent }: AgentCall,
  decision: Decision | undefined,
): number {
  const reply = decision && dialect.reply(decision, nativeEvent);
  if (reply && "refusal" in reply) {
    printToStderr(`${reply.refusal}\n`);
    return 2;
  }
  if (reply) print(JSON.stringify(reply.json));
  return 0;
}

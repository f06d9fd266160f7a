import { failOpen } from "../journal/warn.ts";
import { recallForAgent } from "../memory/recall.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Decision } from "../session/activity.ts";
import type { AgentCall } from "./call.ts";

/** What an agent is told as it starts: why the policy cannot be read, and the approved memories. */
export async function brief(call: AgentCall): Promise<Decision | undefined> {
  const { event, repository, session } = call;
  // This also pins the policy, before the agent can have changed anything.
  const policy = await failOpen(call, "read the policy", () => loadPolicy(repository, session?.id));
  const memories = await failOpen(call, "recall", () => recallForAgent(event.cwd, session?.id));
  const problem = policy?.problem &&
    `byline: ${policy.problem.message}\n${policy.problem.hint ?? ""}`;
  const text = [problem?.trim(), memories].filter(Boolean).join("\n\n");
  return text ? { kind: "context", text } : undefined;
}

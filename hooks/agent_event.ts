import { callFor } from "../lib/agents/call.ts";
import { handle } from "../lib/agents/handle.ts";
import { deliver } from "../lib/agents/reply.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { switchedOff } from "../lib/session/environment.ts";
import { launcherSession } from "../lib/session/resolve.ts";

/** Handles `byline agent <agent> <event>` and gives the exit code. Its own failure blocks nothing. */
export async function agentEvent(
  agent: string,
  [event = "", ...options]: string[],
): Promise<number> {
  if (switchedOff()) return 0;
  const launched = await launcherSession();
  const reporter = { name: `agent ${agent} ${event}`, session: launched.session };
  const code = await failOpen(reporter, `handle the agent's event`, async () => {
    const call = await callFor(agent, event, options, launched);
    return deliver(call, await handle(call));
  });
  return code ?? 0;
}

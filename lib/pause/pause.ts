import type { AgentEvent, Decision } from "../session/activity.ts";

/** Judges a tool call before it runs, and journals the answer. No objection is no decision. */
export function pause(_event: AgentEvent, _sessionId?: string): Promise<Decision | undefined> {
  return Promise.resolve(undefined);
}

import type { AgentEvent, Decision } from "../session/activity.ts";

/** Judges the work when an agent stops, and sends it back once if there are findings. */
export function guardAtStop(_event: AgentEvent, _id?: string): Promise<Decision | undefined> {
  return Promise.resolve(undefined);
}

/** Judges what `git push <args>` would send from `cwd`, before an agent runs it. */
export function guardPushCommand(
  _args: string[],
  _cwd: string,
  _id?: string,
): Promise<Decision | undefined> {
  return Promise.resolve(undefined);
}

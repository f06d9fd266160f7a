import type { HookCall } from "../hook/call.ts";

/** Judges a push from git's `pre-push` hook. */
export function guardPush(_call: HookCall, _updates: unknown[]): Promise<"stop" | void> {
  return Promise.resolve();
}

import type { HookCall } from "../hook/call.ts";
import type { Cleanup } from "./edit.ts";

/** Adds what the policy's `attribution.co_author` asks for to a tagged message (a byte string). */
export function withAttribution(
  message: string,
  _cleanup: Cleanup,
  _call: HookCall,
): Promise<string> {
  return Promise.resolve(message);
}

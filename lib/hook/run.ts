import type { Hook } from "./call.ts";

export function runHook(
  _n: string,
  _a: string[],
  _load?: () => Promise<{ default: Hook }>,
): Promise<number> {
  return Promise.resolve(0);
}

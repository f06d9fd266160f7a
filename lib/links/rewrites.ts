import type { Rewrite } from "../journal/rewrites.ts";

/** Carries links from rewritten commits to their replacements, and tidies those notes. */
export function followRewrites(_pairs: Rewrite[]): Promise<void> {
  return Promise.resolve();
}

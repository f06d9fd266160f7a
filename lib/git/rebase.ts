import { readText } from "../base/files.ts";

/**
 * A finished rebase's pairs of old and new commits, without the commits that it dropped. Git reports
 * one that was skipped, or became empty, as rewritten into whatever `HEAD` was then, which is often
 * someone else's commit. Call this in `post-rewrite`, while the rebase's state is still there.
 */
export function withoutDropped<T extends [string, string]>(pairs: T[], gitDir: string): T[] {
  const read = (name: string): string => readText(`${gitDir}/${name}`)?.trim() ?? "";
  const taken = new Set([read("rebase-merge/onto"), read("rebase-apply/onto")]);
  const folded = new Set<string>();
  const steps = /^(\w+)(?: -[cC])? ([\da-f]{40,64})\b/gm;
  for (const [, command = "", id = ""] of read("rebase-merge/done").matchAll(steps)) {
    taken.add(id);
    if (/^(f|fixup|s|squash)$/.test(command)) folded.add(id);
  }
  return pairs.filter(([old, replacement]) => {
    const isOwn = folded.has(old) || !taken.has(replacement);
    taken.add(replacement);
    return isOwn;
  });
}

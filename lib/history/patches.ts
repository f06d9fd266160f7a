import { toByteString } from "../base/text.ts";
import { git } from "../git/run.ts";

/** What a diff did to one file. */
export interface FileChange {
  /** The lines that went and came, without their place or their context. */
  edit: string;
  /** The id of the content afterwards. */
  result?: string;
}

/** A diff, by git's header for each file. */
export type Patch = Map<string, FileChange>;

/** A commit, and what to compare it with in place of its parent. */
export type Comparison = [commit: string, base?: string];

const DIFF = "diff-tree --stdin --always --root -r -U0 --no-renames --full-index".split(" ");

/**
 * The patch of each comparison, from one process. Unlike `git patch-id`, these do not change when
 * other commits have edited the lines nearby, and they do with white space.
 */
export async function patchesOf(comparisons: Comparison[]): Promise<Patch[]> {
  const input = comparisons.map((pair) => `${pair.join(" ")}\n`).join("");
  const text = toByteString(await git(DIFF, { input }).bytes());
  const patches: Patch[] = [];
  let file: FileChange = { edit: "" };
  for (const line of text.split("\n")) {
    if (/^[\da-f]{40,64}$/.test(line)) patches.push(new Map());
    else if (line.startsWith("diff --git ")) {
      // A file that changes its type is deleted and added under the same header.
      patches.at(-1)!.set(line, file = patches.at(-1)!.get(line) ?? { edit: "" });
    } else if (line.startsWith("index ")) file.result = /\.\.(\w+)/.exec(line)?.[1];
    else if (line.startsWith("Binary ")) file.edit += `${file.result}\n`;
    else if (line && !line.startsWith("@@")) file.edit += `${line}\n`;
  }
  return patches;
}

/** Whether `copy` changes something, and only what `original` changed, in the same way. */
export function isPartOf(copy: Patch, original: Patch): boolean {
  return copy.size > 0 && [...copy].every(([header, { edit, result }]) => {
    const other = original.get(header);
    return other && (other.edit === edit || (result !== undefined && other.result === result));
  });
}

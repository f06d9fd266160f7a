// The reflog of a work tree's `HEAD`: a file, or in a reftable something that only git can read.
import { readPart, readText, stat } from "../base/files.ts";
import { decode, records } from "../base/text.ts";
import type { Repository } from "./repository.ts";

/** One move of `HEAD`. */
export interface ReflogEntry {
  old: string;
  commit: string;
  /** Since the epoch. */
  seconds: number;
  reason: string;
}

/** The length of each reftable's reflog, and the list of tables that it was counted in. */
export type Counted = Record<string, [tables: string, length?: number]>;

/**
 * Where the reflog ends now, in bytes or entries; undefined when there is none. With the `counted`
 * of an earlier call, which it updates, a process is started only if a reftable has changed.
 */
export async function reflogEnd(
  repository: Repository,
  counted: Counted = {},
): Promise<number | undefined> {
  const { gitDir } = repository;
  const size = stat(`${gitDir}/logs/HEAD`)?.size;
  const tables = size === undefined ? readText(`${gitDir}/reftable/tables.list`) : undefined;
  if (tables === undefined) return size;
  if (counted[gitDir]?.[0] !== tables) {
    counted[gitDir] = [tables, (await walk(repository)).length || undefined];
  }
  // JSON has turned an undefined length into null.
  return counted[gitDir]![1] ?? undefined;
}

/** The entries between two ends that {@link reflogEnd} gave, oldest first. */
export async function readReflog(
  repository: Repository,
  from: number,
  to: number,
): Promise<ReflogEntry[]> {
  const path = `${repository.gitDir}/logs/HEAD`;
  if (!stat(path)) return (await walk(repository)).slice(from, to);
  return records(decode(readPart(path, from, to - from))).flatMap((line) => {
    const [, old = "", commit, seconds, reason = ""] =
      /^(\w+) (\w+) [^\t]*> (\d+) \S+\t(.*)/.exec(line) ?? [];
    return commit ? { old, commit, seconds: Number(seconds), reason } : [];
  });
}

/** The whole reflog, from git. It shows none while `HEAD` is on a branch with no commit. */
async function walk({ root }: Repository): Promise<ReflogEntry[]> {
  const { git } = await import("./run.ts");
  const args = "log --walk-reflogs --no-show-signature --encoding=UTF-8 --date=unix".split(" ");
  const { stdout } = await git([...args, "--format=%H %gd %gs", "HEAD", "--"], { cwd: root })
    .result();
  const found = [...decode(stdout).matchAll(/^(\w+) HEAD@\{(\d+)\} (.*)/gm)].reverse();
  return found.map(([, commit = "", seconds, reason = ""], at) => {
    return { old: found[at - 1]?.[1] ?? "", commit, seconds: Number(seconds), reason };
  });
}

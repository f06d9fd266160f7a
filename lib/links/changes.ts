import { git } from "../git/run.ts";

/** What one commit did, as far as linking needs it. */
export interface Changes {
  commit: string;
  /** In milliseconds since the epoch. */
  time: number;
  /** The first parent. */
  parent?: string;
  /** Each changed path, and whether it came or went (as opposed to being edited). */
  files: Map<string, boolean>;
}

const DIFF = ["diff-tree", "-r", "--root", "--no-renames"];
const HEADER = ["--always", "--encoding=UTF-8", "--format=%ct %H %P"];

/** The files that a commit changed: both sides of a rename, and of a merge only the resolved ones. */
export async function changesOf(revision: string): Promise<Changes> {
  const args = [...DIFF, ...HEADER, "-c", "--name-status", "-z", revision, "--"];
  const [header = "", ...fields] = (await git(args).lines("\0")).filter(Boolean);
  const [seconds, commit = "", ...parents] = header.trim().split(" ");
  const files = new Map<string, boolean>();
  for (let i = 0; i + 1 < fields.length; i += 2) files.set(fields[i + 1]!, /[AD]/.test(fields[i]!));
  if (parents.length > 1 && files.size > 0) await dropCleanMerges(commit, files);
  return { commit, time: Number(seconds) * 1000, parent: parents[0], files };
}

/**
 * A file that both sides edited differs from every parent even when git merged it alone. The dense
 * combined diff leaves such a file out, since each of its hunks is one parent's.
 */
async function dropCleanMerges(commit: string, files: Map<string, boolean>): Promise<void> {
  const args = [
    "-c",
    "core.quotePath=false",
    ...DIFF,
    "--no-commit-id",
    "--cc",
    "-U0",
    commit,
    "--",
  ];
  const resolved = new Set((await git(args).lines()).filter((line) => line.startsWith("diff ")));
  for (const path of files.keys()) {
    const quoted = JSON.stringify(path);
    if (!resolved.has(`diff --cc ${quoted === `"${path}"` ? path : quoted}`)) files.delete(path);
  }
}

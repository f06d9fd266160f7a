import { UserError } from "../base/errors.ts";
import { needCommit, shallowCommits } from "../git/commits.ts";
import { gitConfig } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";
import { git, GitError } from "../git/run.ts";
import { type LogEntry, logOf } from "./log.ts";
import { Rewrites } from "./rewrites.ts";

/** One line of a file. `commit` is null for a line that no commit can be given. */
export interface BlamedLine {
  line: number;
  text: string;
  commit: string | null;
  /** Why there is no commit: the line is not committed, or is older than a shallow clone. */
  state?: "uncommitted" | "shallow";
}

/** A file's lines, and each commit that they name. */
export interface Blame {
  lines: BlamedLine[];
  commits: Record<string, LogEntry>;
}

/** With these, no setting of the user's changes which commit a line is given to. */
const BLAME = ("-c diff.algorithm=myers blame --porcelain --no-ignore-revs-file --no-textconv " +
  "--indent-heuristic").split(" ");

/** The commit that last changed each line of a file, with that commit's sessions. */
export async function blame(
  repository: Repository,
  file: string,
  { revision, ranges = [] }: { revision?: string; ranges?: string[] },
): Promise<Blame> {
  const start = revision === undefined ? [] : [await needCommit(revision)];
  const args = [...BLAME, ...ranges.flatMap((range) => ["-L", range]), ...start];
  const blaming = git([...args, "--", file]).lines().catch((error) => {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(error.message, "give a file that git tracks, and lines as in -L 10,20");
  });
  // The commits' marks need the config and the rewrite logs, which can be read while git works.
  const [output, rewrites] = await Promise.all([blaming, gitConfig().then(() => new Rewrites())]);
  // Git gives all that is older than a shallow clone to its first commit, which did not write it.
  const cutOff = new Set(shallowCommits(repository));
  const lines: BlamedLine[] = [];
  let header: string | undefined;
  for (const text of output) {
    header ??= text;
    if (!text.startsWith("\t")) continue;
    const [commit = "", , number] = header.split(" ");
    const state = /^0+$/.test(commit) ? "uncommitted" : cutOff.has(commit) ? "shallow" : undefined;
    lines.push({ line: Number(number), text: text.slice(1), commit: state ? null : commit, state });
    header = undefined;
  }
  const commits = [...new Set(lines.flatMap(({ commit }) => commit ?? []))];
  const entries = await logOf({ commits, rewrites });
  return { lines, commits: Object.fromEntries(entries.map((entry) => [entry.commit, entry])) };
}

import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { commitOf } from "../git/commits.ts";
import { git, GitError } from "../git/run.ts";
import { LINK_REFS } from "../links/store.ts";
import { BEACON_REFS } from "./foreign.ts";
import { type Evidence, type Mark, markReader } from "./marks.ts";
import type { Rewrites } from "./rewrites.ts";

/** A commit, and who had a part in it. */
export interface LogEntry {
  commit: string;
  /** The author's date, in ISO 8601. */
  date: string;
  author: string;
  subject: string;
  sessions: Mark[];
  /** The lines that it changed, when they were asked for. A merge has none. */
  added?: number;
  removed?: number;
}

/** Which commits to read. */
export interface LogQuery {
  /** A revision or range; by default `HEAD`. */
  range?: string;
  paths?: string[];
  /** Just these commits, in place of a range. */
  commits?: string[];
  /** Every branch, tag and worktree, in place of a range. */
  everywhere?: boolean;
  limit?: number;
  countLines?: boolean;
  /** Where replays are looked up, if they are wanted. */
  rewrites?: Rewrites;
}

/** With these, no setting of the user's changes what `git log` prints. */
const PINNED = "--no-show-signature --no-notes --no-color --no-follow --encoding=UTF-8".split(" ");
const LINE_COUNTS = ("--shortstat --root --find-renames -l1000 --diff-algorithm=myers " +
  "--no-ext-diff --no-textconv --no-relative --ignore-submodules=none").split(" ");
const NOTES = [...LINK_REFS, ...BEACON_REFS].map((ref) => `--notes=${ref}`);
const FORMAT = "--format=%x00%H%x00%aI%x00%an%x00%ae%x00%B%x00%N%x00";

/** What the format prints for a commit, and then the line counts. */
const FIELDS = 7;

/** The range and paths that some operands give. As for git, the range can be left out. */
export async function rangeAndPaths(
  operands: string[],
): Promise<Pick<LogQuery, "range" | "paths">> {
  const [range, ...paths] = operands;
  return range && stat(range) && !await commitOf(range) ? { paths: operands } : { range, paths };
}

/** The commits of a query with their marks, newest first, in batches as git finds them. */
export async function* readLog(query: LogQuery): AsyncGenerator<LogEntry[]> {
  if (query.commits?.length === 0) return;
  // The marks need the config, which is read while git starts.
  const reading = markReader(query.rewrites);
  reading.catch(() => {});
  const decoder = new TextDecoder();
  // The first field is the last of the commit before, or empty.
  let fields = [""];
  const take = async (count: number): Promise<LogEntry[]> => {
    const marksOf = await reading;
    const entries: LogEntry[] = [];
    for (let i = 0; i < count; i++) entries.push(entryAt(fields, 1 + i * FIELDS, marksOf, query));
    fields = fields.slice(count * FIELDS);
    return entries;
  };
  for await (const piece of rawLog(query)) {
    const next = decoder.decode(piece, { stream: true }).split("\0");
    next[0] = fields.pop() + next[0]!;
    fields = fields.concat(next);
    // A commit is whole once the next one has begun.
    if (fields.length > FIELDS + 1) yield take(Math.floor((fields.length - 2) / FIELDS));
  }
  if (fields.length > FIELDS) yield take(1);
}

/** The whole of a log that is known to be short. */
export async function logOf(query: LogQuery): Promise<LogEntry[]> {
  const batches: LogEntry[][] = [];
  for await (const batch of readLog(query)) batches.push(batch);
  return batches.flat();
}

async function* rawLog(query: LogQuery): AsyncGenerator<Uint8Array> {
  const { range, paths = [], commits, limit, countLines } = query;
  const args = [
    ["log", ...PINNED, ...NOTES, FORMAT, ...countLines ? LINE_COUNTS : []],
    limit === undefined ? [] : [`--max-count=${limit}`],
    [...revisionsOf(query), "--", ...paths],
  ].flat();
  const input = commits && `${commits.join("\n")}\n`;
  try {
    // Git would otherwise flush a pipe after each commit.
    yield* git(args, { input, env: { GIT_FLUSH: "0" } }).stream({ reuse: true });
  } catch (error) {
    if (!(error instanceof GitError) || commits) throw error;
    if (range === undefined && !await commitOf("HEAD")) return;
    throw new UserError(
      error.message,
      "give a commit or a range such as main..HEAD, then any paths",
    );
  }
}

function revisionsOf({ range = "HEAD", commits, everywhere }: LogQuery): string[] {
  if (commits) return ["--no-walk=unsorted", "--stdin"];
  if (everywhere) return ["--exclude=refs/notes/*", "--exclude=refs/stash", "--all"];
  return ["--end-of-options", range];
}

function entryAt(
  fields: string[],
  at: number,
  marksOf: (evidence: Evidence) => Mark[],
  { countLines }: LogQuery,
): LogEntry {
  const [
    commit = "",
    date = "",
    author = "",
    authorEmail = "",
    message = "",
    notes = "",
    counts = "",
  ] = fields.slice(at, at + FIELDS);
  const end = message.indexOf("\n");
  const subject = (end < 0 ? message : message.slice(0, end)).trimEnd();
  const sessions = marksOf({ commit, message, authorEmail, notes });
  const entry: LogEntry = { commit, date, author, subject, sessions };
  if (countLines) {
    entry.added = Number(/(\d+) insertion/.exec(counts)?.[1] ?? 0);
    entry.removed = Number(/(\d+) deletion/.exec(counts)?.[1] ?? 0);
  }
  return entry;
}

import { UserError } from "../base/errors.ts";
import { commitOf } from "../git/commits.ts";
import { git, GitError } from "../git/run.ts";
import { type Mark, type MarkReader, markReader } from "./marks.ts";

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
}

/** With these, no setting of the user's changes what `git log` prints. */
const PINNED = "--no-show-signature --no-notes --no-color --no-follow --encoding=UTF-8".split(" ");
const LINE_COUNTS = ("--shortstat --root --find-renames -l1000 --diff-algorithm=myers " +
  "--no-ext-diff --no-textconv --no-relative --ignore-submodules=none").split(" ");
const FORMAT = "--format=%x00%H%n%aI%n%an%n%ae%n%B%x00";

/** Up to this many commits, their notes are looked up; beyond it, all notes are read at once. */
const FEW = 64;

/** The commits of a query with their marks, newest first, in batches as git finds them. */
export async function* readLog(query: LogQuery): AsyncGenerator<LogEntry[]> {
  let marksOf: MarkReader | undefined;
  let waiting: Fields[] = [];
  for await (const batch of rawLog(query)) {
    waiting = waiting.concat(batch);
    if (!marksOf && waiting.length <= FEW) continue;
    marksOf ??= await markReader(query.commits);
    yield waiting.splice(0).map((fields) => entryOf(fields, marksOf!, query));
  }
  if (waiting.length === 0) return;
  marksOf = await markReader(waiting.map(([head]) => head.slice(0, head.indexOf("\n"))));
  yield waiting.map((fields) => entryOf(fields, marksOf!, query));
}

/** The whole of a log that is known to be short. */
export async function logOf(query: LogQuery): Promise<LogEntry[]> {
  const batches: LogEntry[][] = [];
  for await (const batch of readLog(query)) batches.push(batch);
  return batches.flat();
}

/** What the format printed for a commit, and what git printed after it. */
type Fields = [formatted: string, after: string];

async function* rawLog(query: LogQuery): AsyncGenerator<Fields[]> {
  const { range, paths = [], commits, limit, countLines } = query;
  if (commits?.length === 0) return;
  const args = [
    ["log", ...PINNED, FORMAT, ...countLines ? LINE_COUNTS : []],
    limit === undefined ? [] : [`--max-count=${limit}`],
    revisionsOf(query),
    ["--", ...paths],
  ].flat();
  const input = commits && `${commits.join("\n")}\n`;
  const decoder = new TextDecoder();
  // Git would otherwise flush a pipe after each commit.
  const output = git(args, { input, env: { GIT_FLUSH: "0" } }).stream();
  let fields = [""];
  try {
    for await (const piece of output) {
      const [rest = "", ...next] = decoder.decode(piece, { stream: true }).split("\0");
      fields[fields.length - 1] += rest;
      fields = fields.concat(next);
      // Field 0 is what came before; a commit is whole once the next one has begun.
      const batch: Fields[] = [];
      for (let i = 1; i + 2 < fields.length; i += 2) batch.push([fields[i]!, fields[i + 1]!]);
      fields = fields.slice(2 * batch.length);
      yield batch;
    }
  } catch (error) {
    if (!(error instanceof GitError) || commits) throw error;
    const isUnborn = range === undefined && fields.length === 1 && !await commitOf("HEAD");
    if (!isUnborn) {
      throw new UserError(error.message, "give a commit or a range such as main..HEAD");
    }
  }
  if (fields.length > 2) yield [[fields[1]!, fields[2]!]];
}

function revisionsOf({ range = "HEAD", commits, everywhere }: LogQuery): string[] {
  if (commits) return ["--no-walk=unsorted", "--stdin"];
  if (everywhere) return ["--exclude=refs/notes/*", "--exclude=refs/stash", "--all"];
  return ["--end-of-options", range];
}

function entryOf([formatted, after]: Fields, marksOf: MarkReader, query: LogQuery): LogEntry {
  const [commit = "", date = "", author = "", email = "", subject = ""] = formatted.split("\n", 5);
  const message = formatted.slice(commit.length + date.length + author.length + email.length + 4);
  const sessions = marksOf(commit, message, email);
  const entry: LogEntry = { commit, date, author, subject: subject.trimEnd(), sessions };
  if (query.countLines) {
    entry.added = Number(/(\d+) insertion/.exec(after)?.[1] ?? 0);
    entry.removed = Number(/(\d+) deletion/.exec(after)?.[1] ?? 0);
  }
  return entry;
}

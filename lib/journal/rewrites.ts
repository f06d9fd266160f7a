import { appendPrivate } from "../base/files.ts";
import { printable } from "../base/print.ts";
import { artifactsFolder } from "../session/environment.ts";
import { readLines } from "./read.ts";

/** A commit, and the commit that replaced it. */
export type Rewrite = [old: string, replacement: string];

/** One line of a session's rewrite log. */
export interface RewriteRecord {
  time: string;
  /** `amend`, `rebase` or `retag`. */
  mode: string;
  old: string;
  new: string;
  /** The repository's shared git folder, which is the same for all its worktrees. */
  repository: string;
}

const VERSION = "v1";

/** Where a session's rewrite log is. */
export function rewriteLogPath(id: string, artifacts = artifactsFolder()): string {
  return `${artifacts}/_provenance/${id}.log`;
}

/** One line of the log: time, mode, old, new, repository and format version, between tabs. */
export function formatRewrite(line: RewriteRecord): string {
  const fields = [line.time, line.mode, line.old, line.new, line.repository, VERSION];
  return `${fields.map(printable).join("\t")}\n`;
}

/** Appends rewrites to a session's log. */
export function logRewrites(id: string, mode: string, repository: string, pairs: Rewrite[]): void {
  const time = new Date().toISOString();
  const lines = pairs.map(([old, next]) =>
    formatRewrite({ time, mode, old, new: next, repository })
  );
  if (lines.length > 0) appendPrivate(rewriteLogPath(id), lines.join(""));
}

/** A session's rewrites, oldest first. A torn line is passed over. */
export function* readRewrites(id: string, artifacts = artifactsFolder()): Generator<RewriteRecord> {
  for (const line of readLines(rewriteLogPath(id, artifacts))) {
    const [time = "", mode = "", old = "", next = "", repository = "", version] = line.split("\t");
    if (version === VERSION) yield { time, mode, old, new: next, repository };
  }
}

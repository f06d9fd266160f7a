import { ChainCheck, describeDamage } from "../audit/chain.ts";
import { LIMITS } from "../base/limits.ts";
import { journalPath } from "../journal/append.ts";
import type { JournalRecord } from "../journal/events.ts";
import { readLines } from "../journal/read.ts";
import { entriesOf, type Entry, list } from "./entries.ts";

/** How many timeline entries there are of each kind; but `commit` counts distinct commits. */
export type Counts = Partial<Record<Entry["kind"], number>>;

/** One row of the page's list of sessions. */
export interface Summary {
  id: string;
  artifacts: string;
  /** Milliseconds since the epoch; absent when no record can be read. */
  start?: number;
  end?: number;
  events: number;
  counts: Counts;
  agents: string[];
  models: string[];
  repositories: string[];
  /** `key=value`, as the launcher gave them. */
  meta: string[];
  /** The other words that a search finds the session by, one a line. */
  terms: string;
}

/** The distinct values of a field, up to a limit, so that no journal can fill the memory. */
class Values extends Set<string> {
  keep(...values: unknown[]): void {
    for (const value of values) {
      if (value && typeof value === "string" && this.size < LIMITS.reportSearchValues) {
        this.add(value);
      }
    }
  }
}

/** Reads a journal once, handing each timeline entry to `emit`, and sums it up. */
export function summarise(id: string, artifacts: string, emit: (entry: Entry) => void): Summary {
  const counts: Counts = {};
  const [agents, models, repositories] = [new Values(), new Values(), new Values()];
  const [meta, commits, words] = [new Values(), new Values(), new Values()];
  const written = new Set<string>();
  const chain = new ChainCheck(id);
  const add = (entry: Entry): void => {
    counts[entry.kind] = (counts[entry.kind] ?? 0) + 1;
    emit(entry);
  };
  let [start, end, events] = [Infinity, -Infinity, 0];
  for (const line of readLines(journalPath(id, artifacts))) {
    const record = chain.add(line);
    if (!record) continue;
    events++;
    const time = Date.parse(record.time) || undefined;
    if (time) [start, end] = [Math.min(start, time), Math.max(end, time)];
    agents.keep(record.agent);
    models.keep(record.model);
    repositories.keep(record.repository);
    words.keep(record["vcs.repository.url.full"], record["agent.session.id"]);
    collect(record, meta, commits, words);
    // Without an agent's hooks, a session's commits reach the journal only when they are pushed.
    if (record.event === "commit") written.add(record["vcs.ref.head.revision"]);
    if (record.event === "push") list(record.commits)?.forEach((commit) => written.add(commit));
    for (const entry of entriesOf(record, artifacts)) {
      entry.time = time;
      entry.files?.forEach((file) => words.keep(file));
      if (entry.kind === "denial" || entry.kind === "finding") words.keep(entry.title, entry.code);
      add(entry);
    }
  }
  for (const damage of chain.finish()) {
    add({ kind: "damage", title: "Journal damaged", note: describeDamage(damage) });
  }
  return {
    id,
    artifacts,
    ...(start <= end && { start, end }),
    events,
    counts: { ...counts, commit: written.size },
    agents: [...agents],
    models: [...models],
    repositories: [...repositories],
    meta: [...meta],
    terms: [...commits, ...words].join("\n"),
  };
}

function collect(record: JournalRecord, meta: Values, commits: Values, words: Values): void {
  if (record.event === "session.start") {
    for (const pair of Object.entries(record.meta ?? {})) meta.keep(pair.join("="));
  } else if (record.event === "commit" || record.event === "link" || record.event === "push") {
    commits.keep(record["vcs.ref.head.revision"]);
    words.keep(record["vcs.ref.head.name"]);
    if (record.event === "push") list(record.commits)?.forEach((commit) => commits.keep(commit));
  }
}

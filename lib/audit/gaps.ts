import type { JournalRecord } from "../journal/events.ts";

/** What a record says that byline missed or failed to do, if it says so. */
export function gapIn(record: JournalRecord): string | undefined {
  switch (record.event) {
    case "gap": {
      const commits = Array.isArray(record.commits) ? ` (${record.commits.join(", ")})` : "";
      return `${record.reason}${commits}`;
    }
    case "overrun":
      return `${record.hook} ran out of its ${record.budget_ms} ms in phase '${record.phase}'`;
    case "warning":
      return `${record.message}`;
  }
}

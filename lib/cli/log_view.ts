import { UserError } from "../base/errors.ts";
import { print, toJson } from "../base/print.ts";
import { type LogEntry, type LogQuery, readLog } from "../history/log.ts";
import type { Flags } from "./command.ts";
import { entryLines } from "./marks_view.ts";
import { paged } from "./pager.ts";
import { Progress } from "./terminal.ts";

/** The option that {@link printLog} reads. */
export const COUNT_OPTION = { "-n, --max-count <count>": "Stop after this many commits" };

/**
 * Prints a query's commits as git finds them, and gives their number. `select` may pass a commit
 * over, or trim it; the query's limit counts those that it keeps.
 */
export async function printLog(
  query: LogQuery,
  flags: Flags,
  select?: (entry: LogEntry) => LogEntry | undefined,
): Promise<number> {
  const given = flags.get("max-count");
  if (given !== undefined && !/^\d{1,9}$/.test(given)) {
    throw new UserError(`'${given}' is not a count`, "give --max-count a whole number");
  }
  const limit = given === undefined
    ? query.limit
    : Math.min(Number(given), query.limit ?? Infinity);
  const progress = new Progress("Reading commits");
  let [read, shown] = [0, 0];
  await paged(async (output) => {
    for await (const batch of readLog({ ...query, limit: select ? undefined : limit })) {
      const selected = select ? batch.flatMap((entry) => select(entry) ?? []) : batch;
      const entries = selected.slice(0, (limit ?? Infinity) - shown);
      // Once there are results, they are the sign of progress, and a pager has the screen.
      if (shown + entries.length === 0) progress.update(read += batch.length);
      else progress.clear();
      const asJson = (entry: LogEntry, i: number): string =>
        `${shown + i === 0 ? "[" : ","}${toJson(entry)}`;
      await output(flags.has("json") ? entries.map(asJson) : entries.flatMap(entryLines));
      if ((shown += entries.length) === limit) break;
    }
    if (flags.has("json") && shown > 0) await output(["]"]);
  }).finally(() => progress.clear());
  if (flags.has("json") && shown === 0) print("[]");
  return shown;
}

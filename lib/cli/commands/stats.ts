import { printJson, say } from "../../base/print.ts";
import { shallowCommits } from "../../git/commits.ts";
import { currentRepository } from "../../git/repository.ts";
import { rangeAndPaths, readLog } from "../../history/log.ts";
import { RELATIONS } from "../../history/marks.ts";
import { Rewrites } from "../../history/rewrites.ts";
import { type Amount, GROUPS, type Stats, Tally } from "../../history/stats.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { relationCell } from "../marks_view.ts";
import { paged } from "../pager.ts";
import { type Cell, IS_TERMINAL, Progress, tableLines } from "../terminal.ts";

export const commands: Command[] = [{
  name: "stats",
  operands: "[range] [paths...]",
  summary: "Count commits and lines by agent, model and session",
  options: JSON_OPTION,
  examples: ["byline stats", "byline stats main..HEAD --json"],
  async run(operands, flags) {
    const cutOff = new Set(shallowCommits(currentRepository()));
    const [tally, progress] = [new Tally(), new Progress("Counting commits")];
    const query = { ...await rangeAndPaths(operands), countLines: true, rewrites: new Rewrites() };
    let isCut = false;
    try {
      for await (const batch of readLog(query)) {
        for (const entry of batch) {
          // Git shows the first commit of a shallow clone as adding every file.
          if (cutOff.has(entry.commit)) [isCut, entry.added] = [true, 0];
          tally.add(entry);
        }
        progress.update(tally.total.commits);
      }
    } finally {
      progress.clear();
    }
    if (flags.has("json")) printJson({ ...tally.result(), shallow: isCut });
    else await paged((output) => output(linesOf(tally.result())));
    if (isCut) {
      say("the clone is shallow, so older work is not counted", "run 'git fetch --unshallow'");
    }
  },
}];

/** A table for each group. In a pipe the group is the first field, and all rows have six. */
function linesOf(stats: Stats): string[] {
  const counts = ({ commits, added, removed }: Amount): Cell[] => [commits, added, removed];
  const overall = RELATIONS.filter((relation) => stats.relations[relation].commits > 0)
    .map((relation) => ["agents", relationCell(relation), ...counts(stats.relations[relation])]);
  overall.push(["no agent", "-", ...counts(stats.relations.none)]);
  overall.push(["all", "-", ...counts(stats.total)]);
  const groups = GROUPS.map((group): [string, Cell[][]] => [
    group,
    stats[`${group}s`].map((s) => [s.name ?? "unknown", relationCell(s.relation), ...counts(s)]),
  ]);
  const tables = [["total", overall] as const, ...groups].filter(([, rows]) => rows.length > 0);
  if (!IS_TERMINAL) {
    return tableLines(tables.flatMap(([name, rows]) => rows.map((r) => [name, ...r])));
  }
  const bold = (text: string): Cell => ({ text, style: "bold" });
  return tableLines(
    tables.flatMap(([name, rows]) => {
      return [[], [name, "relation", "commits", "added", "removed"].map(bold), ...rows];
    }).slice(1),
  );
}

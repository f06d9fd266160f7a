import type { Repository } from "../git/repository.ts";
import { Allowance, readDiffs } from "../guard/diff.ts";

/** The first and last of some neighbouring lines, counted from 1. */
export type LineRange = [first: number, last: number];

/** The lines that one commit added, by file, as numbered in that commit. */
export type AddedLines = [commit: string, files: Map<string, LineRange[]>];

const DIFF = "diff-tree --stdin --always --root -r -p -U0 -M -l1000 --ignore-submodules".split(" ");

/** How many commits' added text is held at once. */
const BATCH = 250;

class Unlimited extends Allowance {
  override take(): boolean {
    return true;
  }
}

/** What each commit added, in the order given. A merge adds nothing. */
export async function* addedLines(
  repository: Repository,
  commits: string[],
): AsyncGenerator<AddedLines> {
  for (let i = 0; i < commits.length; i += BATCH) {
    const diffs = await readDiffs(repository, DIFF, commits.slice(i, i + BATCH), new Unlimited());
    for (const { commit = "", additions } of diffs) {
      const grown = additions.filter(({ numbers }) => numbers?.length);
      yield [commit, new Map(grown.map(({ path, numbers = [] }) => [path, rangesOf(numbers)]))];
    }
  }
}

function rangesOf(numbers: number[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const number of numbers) {
    const latest = ranges.at(-1);
    if (latest?.[1] === number - 1) latest[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

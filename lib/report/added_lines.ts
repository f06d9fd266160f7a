import { decode, fromByteString, toByteString } from "../base/text.ts";
import { git } from "../git/run.ts";

/** The first and last of some neighbouring lines, counted from 1. */
export type LineRange = [first: number, last: number];

/** The lines that one commit added, by file, as numbered in that commit. */
export type AddedLines = [commit: string, files: Map<string, LineRange[]>];

const DIFF = ("diff-tree --stdin --always --root -r -p -U0 --inter-hunk-context=0 --find-renames " +
  "-l1000 --diff-algorithm=myers --indent-heuristic --no-ext-diff --no-textconv --no-color " +
  "--no-relative --no-prefix --ignore-submodules").split(" ");

/** What each commit added, in the order given, from one process. A merge adds nothing. */
export async function* addedLines(commits: string[]): AsyncGenerator<AddedLines> {
  if (commits.length === 0) return;
  const input = `${commits.join("\n")}\n`;
  let current: AddedLines | undefined;
  let [path, inHeader, rest] = ["", false, ""];
  // That variable would override -U0.
  for await (const piece of git(DIFF, { input, env: { GIT_DIFF_OPTS: "" } }).stream()) {
    const lines = (rest + toByteString(piece)).split("\n");
    // Only headers matter, and none is this long; a minified file's one line can be far longer.
    rest = lines.pop()!.slice(0, 1 << 15);
    for (const line of lines) {
      if (/^[0-9a-f]{40,64}$/.test(line)) {
        if (current) yield current;
        current = [line, new Map()];
      } else if (line.startsWith("diff --git ")) inHeader = true;
      else if (inHeader && line.startsWith("+++ ")) path = unquote(line.slice(4));
      else if (line.startsWith("@@ ")) {
        inHeader = false;
        const [, first, count = "1"] = /\+(\d+)(?:,(\d+))?/.exec(line)!;
        if (count === "0") continue;
        if (!current![1].has(path)) current![1].set(path, []);
        current![1].get(path)!.push([Number(first), Number(first) + Number(count) - 1]);
      }
    }
  }
  if (current) yield current;
}

/** A path from a diff's header: git ends one that has a space with a tab, and quotes as C does. */
function unquote(name: string): string {
  const bytes = name.replace(/\t$/, "").replace(/^"(.*)"$/s, "$1").replace(
    /\\([0-7]{3}|.)/g,
    (_, code: string) =>
      code.length === 3
        ? String.fromCharCode(parseInt(code, 8))
        : "\x07\b\t\n\v\f\r"["abtnvfr".indexOf(code)] ?? code,
  );
  return decode(fromByteString(bytes));
}

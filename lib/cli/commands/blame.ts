import { printJson, say } from "../../base/print.ts";
import { short } from "../../git/commits.ts";
import { currentRepository } from "../../git/repository.ts";
import { type Blame, blame } from "../../history/blame.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { markLine, marksField, relationCell } from "../marks_view.ts";
import { paged } from "../pager.ts";
import { type Cell, IS_TERMINAL, paint, Progress, tableLines } from "../terminal.ts";

const LEVEL = "commit level: a line has the sessions of the commit that last changed it";

export const commands: Command[] = [{
  name: "blame",
  operands: "<file>",
  summary: "Show the sessions of the commit behind each line of a file",
  options: {
    "--rev <rev>": "Read the file as of this commit, not the work tree",
    "-L, --lines <range>": "Only these lines, as for git blame: 10,20 or :function",
    ...JSON_OPTION,
  },
  examples: ["byline blame README.md", "byline blame README.md --rev HEAD -L 1,1 --json"],
  async run([file], flags) {
    const options = { revision: flags.get("rev"), ranges: flags.all("lines") };
    const found = await new Progress("Blaming").during(blame(currentRepository(), file!, options));
    if (flags.has("json")) return printJson({ file, level: "commit", ...found });
    if (!IS_TERMINAL) say(LEVEL);
    await paged((output) => output(IS_TERMINAL ? forTerminal(found) : forPipe(found)));
  },
}];

function forPipe({ lines, commits }: Blame): string[] {
  const fields = new Map(Object.values(commits).map((c) => [c.commit, marksField(c.sessions)]));
  return tableLines(lines.map(({ line, text, commit, state }) => {
    return [commit ?? state!, fields.get(commit!) ?? "-", line, sourceText(text)];
  }));
}

/** Ids are too wide to stand beside code, so each line has a number from a key below. */
function forTerminal({ lines, commits }: Blame): string[] {
  const key = new Map<string, number>();
  const rows = lines.map(({ line, text, commit, state }): Cell[] => {
    const marks = commits[commit!]?.sessions ?? [];
    const numbers = marks.map(markLine).map((mark) => {
      return key.get(mark) ?? key.set(mark, key.size + 1).size;
    });
    return [
      commit ? { text: short(commit), style: "yellow" } : { text: state!, style: "dim" },
      marks[0] ? relationCell(marks[0].relation) : "",
      marks[0]?.agent ?? "",
      { text: marks[0] ? `[${numbers.slice(0, 3)}${marks[3] ? ",…" : ""}]` : "", style: "dim" },
      line,
      sourceText(text),
    ];
  });
  const legend = Array.from(key, ([mark, number]) => `${paint("dim", `[${number}]`)} ${mark}`);
  return [paint("dim", LEVEL), ...tableLines(rows), ...legend[0] ? ["", ...legend] : []];
}

/** Tabs and a CRLF file's line ends are layout, not control characters to spell out. */
function sourceText(text: string): string {
  return text.replace(/\r$/, "").replaceAll("\t", "    ");
}

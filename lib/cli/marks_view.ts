// How commits and their marks are shown, the same in every command.
import { printable } from "../base/print.ts";
import { short } from "../git/commits.ts";
import type { LogEntry } from "../history/log.ts";
import type { Mark, Relation } from "../history/marks.ts";
import type { FoundLink } from "../links/store.ts";
import { type Cell, IS_TERMINAL, paint, type Style } from "./terminal.ts";

const STYLES: Record<Relation, Style> = {
  wrote: "green",
  coauthored: "cyan",
  inferred: "magenta",
  replayed: "blue",
};

/** A relation, in its colour. */
export function relationCell(relation: Relation): Cell {
  return { text: relation, style: STYLES[relation] };
}

/** A commit's marks as one field for scripts: `wrote:<agent>/<id> inferred:…`, with `-` for unknown. */
export function marksField(marks: Mark[]): string {
  let field = "";
  for (const { relation, agent = "-", session = "-" } of marks) {
    field += `${field && " "}${relation}:${agent}/${session}`;
  }
  return field || "-";
}

/** One mark for a person: the relation, then what is known of who it was. */
export function markLine({ relation, agent, session, model, url }: Mark): string {
  return [
    paint(STYLES[relation], relation.padEnd(10)),
    session && paint("bold", session),
    agent && printable(agent),
    paint("dim", [model, url].filter(Boolean).join("  ")),
  ].filter(Boolean).join("  ");
}

/** A commit: on a terminal with its marks below it, in a pipe as one line of five fields. */
export function entryLines({ commit, date, author, subject, sessions }: LogEntry): string[] {
  if (!IS_TERMINAL) {
    const marks = printable(marksField(sessions));
    return [`${commit}\t${date}\t${printable(author)}\t${marks}\t${printable(subject)}`];
  }
  const head = [
    paint("yellow", short(commit)),
    paint("dim", date.slice(0, 10)),
    printable(subject),
  ];
  return [
    `${head.join("  ")}  ${paint("dim", `(${author})`)}`,
    ...sessions.map((mark) => `${" ".repeat(12)}${markLine(mark)}`),
  ];
}

/** The option of the commands that add links. */
export const DRY_RUN_OPTION = { "--dry-run": "Say what would be linked, and change nothing" };

/** What became of a link that a command found. */
export function linkCells(link: FoundLink, dryRun: boolean): Cell[] {
  const outcome: Cell = link.new
    ? { text: dryRun ? "would link" : "linked", style: "green" }
    : { text: "already linked", style: "dim" };
  return [{ text: short(link.commit), style: "yellow" }, outcome, `${link.agent}/${link.session}`];
}

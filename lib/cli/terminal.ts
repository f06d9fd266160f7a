// How results look: colour and columns on a terminal, plain lines with tabs in a pipe.
import { print, printable, printToStderr } from "../base/print.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };

/** A way to make text stand out. */
export type Style = keyof typeof CODES;

/** Text for one column. It is made printable here, so it may come from a commit or a journal. */
export type Cell = string | number | { text: string; style?: Style };

/** Whether results go to a person's terminal. */
export const IS_TERMINAL: boolean = Deno.stdout.isTerminal();

const IS_DUMB = Deno.env.get("TERM") === "dumb";
const HAS_COLOUR = IS_TERMINAL && !IS_DUMB && !Deno.env.get("NO_COLOR");

/** Printable text, in a style where there is colour. */
export function paint(style: Style | undefined, text: string): string {
  const safe = printable(text);
  return HAS_COLOUR && style && safe ? `\x1b[${CODES[style]}m${safe}\x1b[m` : safe;
}

/** How many columns of a terminal text takes: East Asian letters and emoji two, accents none. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide =
    /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;
  return [...text.replace(/\p{M}/gu, "").replace(wide, "..")].length;
}

/** One line for each row. Numbers align to the right, and so do the headings above them. */
export function tableLines(rows: Cell[][]): string[] {
  if (!IS_TERMINAL) return rows.map((row) => row.map((cell) => printable(textOf(cell))).join("\t"));
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) =>
      widths[i] = Math.max(widths[i] ?? 0, widthOf(printable(textOf(cell))))
    );
  }
  return rows.map((row) =>
    row.flatMap((cell, i) => {
      if (widths[i] === 0) return [];
      const text = paint(typeof cell === "object" ? cell.style : undefined, textOf(cell));
      const gap = " ".repeat(widths[i]! - widthOf(printable(textOf(cell))));
      if (typeof rows.at(-1)![i] === "number") return gap + text;
      return i === row.length - 1 ? text : text + gap;
    }).join("  ").trimEnd()
  );
}

function textOf(cell: Cell): string {
  if (typeof cell === "number") return IS_TERMINAL ? withCommas(cell) : `${cell}`;
  return typeof cell === "string" ? cell : cell.text;
}

function withCommas(count: number): string {
  return `${count}`.replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ",");
}

/** Prints rows in columns. Only a terminal gets the headings. */
export function printTable(rows: Cell[][], headings?: string[]): void {
  if (rows.length === 0) return;
  const top = IS_TERMINAL && headings
    ? [headings.map((text): Cell => ({ text, style: "bold" }))]
    : [];
  print(tableLines([...top, ...rows]).join("\n"));
}

/** A count on a terminal's stderr, shown once the work has taken a second. */
export class Progress {
  private due = Deno.stderr.isTerminal() && !IS_DUMB ? performance.now() + 1000 : Infinity;
  private shown = false;

  constructor(private readonly label: string) {}

  /** Says how far the work is. It is cheap enough to call for every item. */
  update(done: number, total?: number): void {
    if (this.due === Infinity || performance.now() < this.due) return;
    const counts = [done, total].flatMap((count) => count === undefined ? [] : withCommas(count));
    this.show(counts.join(" of "));
  }

  /** Counts the seconds while work that has no steps of its own goes on. */
  async during<T>(work: Promise<T>): Promise<T> {
    let seconds = 0;
    const timer = setInterval(() => this.due !== Infinity && this.show(`${++seconds} s`), 1000);
    try {
      return await work;
    } finally {
      clearInterval(timer);
      this.clear();
    }
  }

  /** Takes the count off the screen. Call it before printing anything else. */
  clear(): void {
    if (this.shown) printToStderr("\r\x1b[K");
    this.shown = false;
  }

  private show(state: string): void {
    this.due = performance.now() + 100;
    this.shown = true;
    printToStderr(`\r${this.label}: ${state}\x1b[K`);
  }
}

import { findBlock, isBlank, linesOf, scissorsAt, type Span } from "./block.ts";

/** What git will take out of a message before it commits it. The default is nothing. */
export interface Cleanup {
  /** The comment marker; `#` unless given. */
  comment?: string;
  /** Whether comment lines will be stripped. */
  strip?: boolean;
}

/** A message, as lines that can be taken out and added without touching any other byte. */
export class Draft {
  /** The lines above the scissors, from the subject on. */
  lines: string[];
  private readonly lead: string;
  private readonly tail: string;
  private readonly comment: string;
  private readonly strip: boolean;

  constructor(message: string, { comment = "#", strip = false }: Cleanup = {}) {
    this.comment = comment;
    this.strip = strip;
    const lines = linesOf(message);
    // Even where git keeps the scissors as text, its trailer parser reads nothing below them.
    const end = scissorsAt(lines, comment);
    const subject = lines.slice(0, end).findIndex((line) => this.isText(line));
    const start = subject < 0 ? end : subject;
    this.lead = lines.slice(0, start).join("");
    this.lines = lines.slice(start, end);
    this.tail = lines.slice(end).join("");
  }

  /** Whether a line will be in the commit and is not blank. */
  isText(line: string): boolean {
    return !isBlank(line) && !(this.strip && line.startsWith(this.comment));
  }

  /** Whether git would call the message empty: sign-offs alone are no message. */
  get isEmpty(): boolean {
    return this.lines.every((line) => !this.isText(line) || isSignOff(line));
  }

  /** Whether git would call the message an untouched copy of `template`. */
  isUntouched(template: string | undefined): boolean {
    const wording = (lines: string[]): string =>
      lines.filter((line) => this.isText(line) && !isSignOff(line))
        .map((line) => line.trimEnd()).join("\n");
    return template !== undefined && wording(this.lines) === wording(linesOf(template));
  }

  /** Takes out lines by number, and the blank line above a paragraph that goes whole. */
  remove(numbers: Set<number>): void {
    const kept: string[] = [];
    for (const [at, line] of this.lines.entries()) {
      if (!numbers.has(at)) kept.push(line);
      else if (isBlank(this.lines[at + 1] ?? "") && isBlank(kept.at(-1) ?? "-")) kept.pop();
    }
    this.lines = kept;
  }

  /** The trailer block, among the lines that the commit will keep. */
  block(): Span | undefined {
    return findBlock(this.lines, this.strip ? this.comment : "#");
  }

  /** Adds trailers to the block, above its last sign-offs; with no block, as a new last paragraph. */
  add(trailers: string[]): void {
    const eol = this.lines[0]?.endsWith("\r\n") ? "\r\n" : "\n";
    // Keys ignore case, which saves one that starts with the comment marker.
    const added = trailers.map((line) =>
      (line.startsWith(this.comment) ? line[0]!.toLowerCase() + line.slice(1) : line) + eol
    );
    const block = this.block();
    let at = block?.end ?? this.lines.findLastIndex((line) => this.isText(line)) + 1;
    if (block) {
      while (at > block.start && isSignOff(this.lines[at - 1]!)) at--;
    } else added.unshift(eol);
    if (!this.lines[at - 1]!.endsWith("\n")) this.lines[at - 1] += eol;
    this.lines = this.lines.slice(0, at).concat(added, this.lines.slice(at));
  }

  toString(): string {
    return this.lead + this.lines.join("") + this.tail;
  }
}

function isSignOff(line: string): boolean {
  return line.startsWith("Signed-off-by: ");
}

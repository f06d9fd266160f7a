// Git's rule for where a message's trailers are (`trailer.c`), as it reads them with no `trailer.*`
// config and with `--no-divider`. It is here because a re-tag cannot afford a process per commit;
// property tests hold it to git's own answers.

/** One trailer, with its folded lines joined. */
export interface Trailer {
  key: string;
  value: string;
}

/** A half-open range of line numbers. */
export interface Span {
  start: number;
  end: number;
}

/** Older gits also take a URL for a trailer. A block by the newer rule is one to every git. */
const TRAILER = /^(?![A-Za-z0-9-]+:\/\/)([A-Za-z0-9-]+)[ \t]*:/;
const GIT_GENERATED = /^(Signed-off-by: |\(cherry picked from commit )/;

/** A message's lines, each with its own ending. */
export function linesOf(message: string): string[] {
  return message.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Whether git takes a line for blank. */
export function isBlank(line: string): boolean {
  return /^[ \t\r\n]*$/.test(line);
}

/** The number of the scissors line, below which git reads nothing; else the number of lines. */
export function scissorsAt(lines: string[], comment: string): number {
  const scissors = `${comment} ------------------------ >8 ------------------------`;
  const at = lines.findIndex((line) => line === scissors || line === `${scissors}\n`);
  return at < 0 ? lines.length : at;
}

/** The lines of the trailer block, if the message has one. */
export function findBlock(lines: string[], comment = "#"): Span | undefined {
  let end = logEnd(lines, comment);
  const skipped = (line: string): boolean => line.startsWith(comment) || isBlank(line);
  while (end > 0 && skipped(lines[end - 1]!)) end--;

  let trailers = 0, others = 0, folded = 0, generated = false;
  for (let at = end - 1; at >= 0; at--) {
    const line = lines[at]!;
    if (line.startsWith(comment)) others += folded;
    else if (isBlank(line)) {
      others += folded;
      const isBlock = generated ? trailers * 3 >= others : trailers > 0 && others === 0;
      return isBlock ? { start: at + 1, end } : undefined;
    } else if (GIT_GENERATED.test(line) || TRAILER.test(line)) {
      trailers++;
      generated ||= GIT_GENERATED.test(line);
    } else if (isFolded(line)) {
      folded++;
      continue;
    } else others += 1 + folded;
    folded = 0;
  }
  // The first paragraph is the subject, and never holds trailers.
  return undefined;
}

/** Whether a line continues the value of the trailer above it. */
export function isFolded(line: string | undefined): boolean {
  return line !== undefined && /^[ \t\r]/.test(line) && !isBlank(line);
}

/** The trailer that starts on a line, if one does. */
export function trailerAt(lines: string[], at: number): Trailer | undefined {
  const [head, key] = TRAILER.exec(lines[at]!) ?? [];
  if (!head || !key) return undefined;
  let value = lines[at]!.slice(head.length).trim();
  while (isFolded(lines[++at])) value += ` ${lines[at]!.trim()}`;
  return { key, value: value.trim() };
}

/** The trailers of a commit's message, as `%(trailers:only,unfold)` gives them. */
export function trailersOf(message: string): Trailer[] {
  const lines = linesOf(message.replace(/^([ \t\r]*\n)+/, ""));
  const { start, end } = findBlock(lines) ?? { start: 0, end: 0 };
  return lines.slice(start, end).flatMap((_, i) => trailerAt(lines, start + i) ?? []);
}

/** Where the text ends: above the scissors, and above a last list of conflicts in git's old form. */
function logEnd(lines: string[], comment: string): number {
  const cut = scissorsAt(lines, comment);
  let end: number | undefined;
  let conflicts = false;
  for (const [at, line] of lines.slice(0, cut).entries()) {
    conflicts ||= line === "Conflicts:\n";
    const ignored = line === "\n" || line === "Conflicts:\n" || line.startsWith(comment) ||
      (conflicts && line.startsWith("\t"));
    if (ignored) end ||= at;
    else if (end) [end, conflicts] = [undefined, false];
  }
  return end || cut;
}

// Reads the output of git's diff plumbing. Paths are taken in git's quoted form, which unlike `-z`
// is the same in raw lines and in patches.
import { LIMITS } from "../base/limits.ts";
import { decode, fromByteString } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "../policy/git.ts";

/** One path that differs. A rename is two: a deletion and an addition. */
export interface Change {
  path: string;
  /** In git's octal: `000000` for a deletion, `120000` for a symlink, `160000` for a submodule. */
  mode: string;
  oldMode?: string;
  /** The new content's id; all zeros for a file in the work tree. */
  blob?: string;
  /** Where a symlink points. */
  target?: string;
  commit?: string;
}

/** The lines that one file gained. */
export interface Addition {
  path: string;
  commit?: string;
  text: string;
  /** The number in the file of each line of `text`; none when `text` is the whole file. */
  numbers?: number[];
}

/** What one comparison showed. */
export interface Diff {
  commit?: string;
  changes: Change[];
  /** One for each file whose patch has a hunk, even if it only lost lines or is binary. */
  additions: Addition[];
}

/** The options for a patch of added lines. `--text` keeps an attribute from hiding a file. */
export const PATCH: string[] = ["-p", "-U0", "--text", "--irreversible-delete", "-M", "-l1000"];

/** How much added text one run may still read. */
export class Allowance {
  private left: number = LIMITS.guardDiffBytes;

  /** Takes some, and says whether there was that much. */
  take(bytes: number): boolean {
    return (this.left -= bytes) >= 0;
  }

  get isSpent(): boolean {
    return this.left < 0;
  }
}

/** Runs `diff-tree` or `diff-index`, and gives a diff for each commit, or else one in all. */
export async function readDiffs(
  repository: Repository,
  args: string[],
  input?: string[],
  allowance = new Allowance(),
): Promise<Diff[]> {
  const parser = new Parser(allowance, input ? [] : [{ changes: [], additions: [] }]);
  const command = gitIn(repository, ["-c", "core.quotePath=true", ...args], input);
  // Only a patch can be too large to hold, and taking output whole is quicker.
  if (!args.includes("-p")) {
    for (const line of await command.lines()) parser.read(line);
    return parser.diffs;
  }
  const decoder = new TextDecoder();
  let rest = "";
  for await (const piece of command.stream()) {
    const lines = decoder.decode(piece, { stream: true }).split("\n");
    // A line that is past the limit already says all that its remainder would.
    lines[0] = rest.length > LIMITS.guardDiffBytes ? rest : rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) parser.read(line);
  }
  return parser.diffs;
}

class Parser {
  private file?: Required<Omit<Addition, "commit">>;
  private isBinary = false;
  /** The number of columns of `+` and `-` in this hunk: one for each parent. Zero outside one. */
  private columns = 0;
  private number = 0;

  constructor(private allowance: Allowance, readonly diffs: Diff[]) {}

  read(line: string): void {
    if (this.columns > 0 && /^[-+ \\]/.test(line)) return this.hunkLine(line);
    this.columns = 0;
    const diff = this.diffs.at(-1)!;
    if (line.startsWith(":")) diff.changes.push(...changesIn(line, diff.commit));
    else if (line.startsWith("@@")) {
      this.columns = line.indexOf(" ") - 1;
      this.number = Number(/\+(\d+)/.exec(line)![1]);
    } else if (line.startsWith("+++ ")) {
      const path = unquote(line.slice(4).replace(/\t$/, "")).slice("b/".length);
      const file = { path, commit: diff.commit, text: "", numbers: [] };
      diff.additions.push(this.file = file);
      this.isBinary = false;
    } else if (/^[0-9a-f]{40,64}$/.test(line)) {
      this.diffs.push({ commit: line, changes: [], additions: [] });
    }
  }

  private hunkLine(line: string): void {
    const marks = line.slice(0, this.columns);
    if (/[-\\]/.test(marks)) return;
    const number = this.number++;
    if (marks.includes(" ") || this.isBinary || !this.file) return;
    // As for git, a NUL near the start makes a file binary.
    this.isBinary = this.file.text.length < 8000 && line.includes("\0");
    if (this.isBinary || !this.allowance.take(line.length)) return;
    this.file.text += `${line.slice(this.columns)}\n`;
    this.file.numbers.push(number);
  }
}

function changesIn(line: string, commit?: string): Change[] {
  const [fields = "", from = "", to] = line.slice(1).split("\t");
  const [oldMode, mode = "", , blob] = fields.split(" ");
  if (to === undefined) return [{ path: unquote(from), mode, oldMode, blob, commit }];
  return [
    { path: unquote(from), mode: "000000", oldMode, commit },
    { path: unquote(to), mode, oldMode: "000000", blob, commit },
  ];
}

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = path.slice(1, -1).replace(/\\(?:([0-7]{3})|(.))/g, (_, octal, char) => {
    return String.fromCharCode(octal ? parseInt(octal, 8) : ESCAPES[char] ?? char.charCodeAt(0));
  });
  // The dot keeps a name's own leading BOM from being dropped.
  return decode(fromByteString(`.${bytes}`)).slice(1);
}

import { createHash } from "node:crypto";
import type { JournalRecord } from "../journal/events.ts";
import { parseRecord } from "../journal/read.ts";

/** A record's place in its chain. */
export type Head = Pick<JournalRecord, "seq" | "hash">;

/** Something that happened to the evidence after it was written. */
export interface Damage {
  kind: "edited" | "dropped" | "reordered" | "cut-off" | "inserted";
  /** The first and last record concerned. */
  records?: [first: number, last: number];
  capture?: string;
  /** How byline knows. */
  evidence: string;
}

/** One line that names the damage: `records 3 to 5 dropped: the numbering skips ahead`. */
export function describeDamage({ kind, records, capture, evidence }: Damage): string {
  const [first, last] = records ?? [];
  const numbers = first === last ? `record ${first}` : `records ${first} to ${last}`;
  const subject = records ? numbers : `capture ${capture}`;
  return `${subject} ${kind.replace("-", " ")}: ${evidence}`;
}

const HASH_FIELD = /,"hash":"[0-9a-f]{64}"\}$/;
const HASH_FIELD_LENGTH = ',"hash":""}'.length + 64;

/** Checks one journal, a line at a time. An intact one takes no memory, whatever its length. */
export class ChainCheck {
  private damage: Damage[] = [];
  /** The record on the line before. An edited one has no hash to go by. */
  private last: { seq: number; hash?: string } = { seq: 0, hash: "" };
  private highest = 0;
  /** Every record up to this one has been seen; `ahead` holds those seen beyond it. */
  private unbroken = 0;
  private ahead = new Set<number>();
  private torn = new Set<number>();

  constructor(private session: string, private sealed?: Head) {}

  /** Takes the next line, and gives its record if it has one. */
  add(text: string): JournalRecord | undefined {
    const line = text.trimEnd();
    if (!line) return undefined;
    const record = parseRecord(line);
    const next = this.last.seq + 1;
    const numbered = record && Number.isSafeInteger(record.seq) && record.seq > 0;
    if (numbered && record.hash === digest(line.slice(0, -HASH_FIELD_LENGTH))) this.follow(record);
    else if (record && !numbered && record.prev !== this.last.hash) {
      this.note("inserted", "it has no number, and no place in the chain", next);
    } else if (record || HASH_FIELD.test(line)) {
      // The edit may be to the number itself, so the link is believed first.
      this.place(numbered && record.prev !== this.last.hash ? record.seq : next);
      this.note("edited", "the content does not match its hash", this.last.seq);
    } else {
      this.torn.add(next);
      this.note("cut-off", "the line is not a whole record", next);
    }
    return record;
  }

  /** Ends the check and gives what was found, in the order of the records. */
  finish(): Damage[] {
    let before = this.unbroken;
    for (const seq of Float64Array.from(this.ahead).sort()) {
      this.noteAbsent("dropped", "the numbering skips ahead", before + 1, seq - 1);
      before = seq;
    }
    const sealed = this.sealed?.seq ?? 0;
    if (before === 0) this.noteAbsent("dropped", "the journal is gone or empty", 1, sealed || 1);
    else this.noteAbsent("cut-off", "the journal ends before the seal does", before + 1, sealed);
    return this.damage.sort((a, b) => a.records![0] - b.records![0]);
  }

  private follow({ seq, hash, prev, "session.id": session }: JournalRecord): void {
    const { last, sealed } = this;
    if (session !== this.session) this.note("inserted", `written for session ${session}`, seq);
    else if (seq === last.seq + 1 && last.hash !== undefined && prev !== last.hash) {
      this.note("edited", "hashed anew, which breaks the chain", Math.max(last.seq, 1), seq);
    }
    if (seq === sealed?.seq && hash !== sealed.hash) {
      this.note("edited", "the chain leads to another hash than the seal's", 1, seq);
    }
    this.place(seq, hash);
  }

  private place(seq: number, hash?: string): void {
    this.last = { seq, hash };
    if (seq <= this.unbroken || this.ahead.has(seq)) {
      return this.note("inserted", "the journal has that number already", seq);
    }
    if (seq < this.highest) this.note("reordered", `found after record ${this.highest}`, seq);
    else this.highest = seq;
    if (seq === this.unbroken + 1) this.unbroken++;
    else this.ahead.add(seq);
    while (this.ahead.delete(this.unbroken + 1)) this.unbroken++;
  }

  private noteAbsent(kind: Damage["kind"], evidence: string, first: number, last: number): void {
    // A torn record has been named already.
    if (this.torn.has(first)) first++;
    if (first <= last) this.note(kind, evidence, first, last);
  }

  /** Neighbours with the same fault are named together. */
  private note(kind: Damage["kind"], evidence: string, first: number, last = first): void {
    const latest = this.damage.at(-1);
    const end = latest?.evidence === evidence ? latest.records![1] : NaN;
    if (end === first - 1 || end === first) latest!.records![1] = last;
    else this.damage.push({ kind, records: [first, last], evidence });
  }
}

// Web Crypto's digest is asynchronous, and several times slower on lines this short.
function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

import { ifPresent, listFolder } from "../base/files.ts";
import { artifactsFolder } from "../session/environment.ts";
import { journalPath } from "./append.ts";
import type { JournalRecord } from "./events.ts";

/** The ids of the sessions that have a journal. */
export function journaledSessions(artifacts = artifactsFolder()): string[] {
  return listFolder(`${artifacts}/sessions`).filter((name) => name.endsWith(".jsonl"))
    .map((name) => name.slice(0, -".jsonl".length));
}

/** Every reader shares it: a piece is decoded before any line of it is given out. */
const buffer = new Uint8Array(1 << 16);

/** A file's lines, read a piece at a time; none when there is no such file. */
export function* readLines(path: string): Generator<string> {
  const file = ifPresent(() => Deno.openSync(path));
  if (!file) return;
  try {
    const decoder = new TextDecoder();
    let rest = "";
    for (let count; (count = file.readSync(buffer)) !== null;) {
      // A streaming decode is slow to start, and most files are one piece.
      const stream = count === buffer.length;
      const lines = decoder.decode(buffer.subarray(0, count), { stream }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      yield* lines;
    }
    if (rest) yield rest;
  } finally {
    file.close();
  }
}

/** The record on one line, or undefined when the line is torn or is no record. */
export function parseRecord(line: string): JournalRecord | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value?.event === "string" && typeof value.time === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A session's records, oldest first. A torn line is passed over. */
export function* readJournal(id: string, artifacts = artifactsFolder()): Generator<JournalRecord> {
  for (const line of readLines(journalPath(id, artifacts))) {
    const found = parseRecord(line);
    if (found) yield found;
  }
}

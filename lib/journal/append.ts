import { makeFolder, readAll, stat, withFile, writeAll } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { decode, sha256 } from "../base/text.ts";
import { artifactsFolder } from "../session/environment.ts";
import { JOURNAL_VERSION, type JournalEvent, type JournalRecord } from "./events.ts";
import { withoutSecrets } from "./scrub.ts";

type Head = Pick<JournalRecord, "seq" | "hash">;

/** Where a session's journal is. `id` must be well-formed. */
export function journalPath(id: string, artifacts = artifactsFolder()): string {
  return `${artifacts}/sessions/${id}.jsonl`;
}

/** The file whose presence switches the journal off. */
export function recordingOffFile(): string {
  return `${artifactsFolder()}/provenance-disabled`;
}

/** The file whose presence has prompts recorded, whatever a hook was installed with. */
export function promptsOnFile(): string {
  return `${artifactsFolder()}/provenance-prompts`;
}

let queue: Promise<unknown> = Promise.resolve();

/** Appends events to a session's journal, redacted and chained. Safe beside other writers. */
export function record(id: string, ...events: JournalEvent[]): Promise<void> {
  // The lock blocks the whole process, so appends from this one take turns before asking for it.
  const done = queue.then(() => append(id, events));
  queue = done.catch(() => {});
  return done;
}

async function append(id: string, events: JournalEvent[]): Promise<void> {
  if (events.length === 0 || stat(recordingOffFile())) return;
  const path = journalPath(id);
  makeFolder(dirname(path));
  const file = Deno.openSync(path, { read: true, append: true, create: true, mode: 0o600 });
  try {
    file.lockSync(true);
    let { head, torn } = readHead(file);
    let text = torn ? "\n" : "";
    const time = new Date().toISOString();
    for (const event of events) {
      const seq = head.seq + 1;
      const fields = { v: JOURNAL_VERSION, seq, time, "session.id": id, ...event, prev: head.hash };
      const body = JSON.stringify(fields, withoutSecrets).slice(0, -1);
      head = { seq, hash: await sha256(body) };
      text += `${body},"hash":"${head.hash}"}\n`;
    }
    writeAll(file, text);
  } finally {
    file.close();
  }
}

/** The number and hash of a journal's last whole record; number 0 when it has none. */
export function journalHead(path: string): Head {
  return withFile(path, { read: true }, readHead).head;
}

/** The last whole record, and whether a writer died after it in the middle of a line. */
function readHead(file: Deno.FsFile): { head: Head; torn: boolean } {
  const size = file.seekSync(0, Deno.SeekMode.End);
  for (let length = 4096;; length *= 8) {
    file.seekSync(Math.max(0, size - length), Deno.SeekMode.Start);
    const tail = readAll(file, Math.min(length, size));
    const lines = decode(tail).split("\n");
    const torn = lines.at(-1) !== "";
    for (const line of lines.reverse()) {
      const [, seq, hash] = /^\{"v":\d+,"seq":(\d+),.*,"hash":"(\w{64})"\}\r?$/s.exec(line) ?? [];
      if (hash) return { head: { seq: Number(seq), hash }, torn };
    }
    if (length >= size) return { head: { seq: 0, hash: "" }, torn };
  }
}

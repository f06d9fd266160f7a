import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { messageOf, UserError } from "../base/errors.ts";
import { writeAll } from "../base/files.ts";
import { VERSION } from "../base/version.ts";
import { BODY, SCRIPT, STYLE } from "./assets.ts";
import type { Source } from "./sources.ts";
import { type Counts, summarise } from "./summary.ts";

/** What a report holds. */
export interface Totals {
  sessions: number;
  events: number;
  counts: Counts;
}

const PAGE_VERSION = 1;
const PART_CHARACTERS = 1 << 18;

/**
 * A list that goes into the page as it grows, in compressed parts. The page unpacks a session's
 * parts only when it is opened, and in base64 no recorded text can be taken for markup.
 */
class PackedList {
  private items: string[] = [];
  private size = 0;

  constructor(private file: Deno.FsFile, private name: string) {}

  push(item: unknown): void {
    const json = JSON.stringify(item);
    this.items.push(json);
    this.size += json.length;
    if (this.size > PART_CHARACTERS) this.flush();
  }

  flush(): void {
    if (this.items.length === 0) return;
    const data = gzipSync(`[${this.items.join()}]`).toString("base64");
    writeAll(this.file, `<script type="text/plain" class="${this.name}">${data}</script>\n`);
    [this.items, this.size] = [[], 0];
  }
}

/** Writes the page for some journals, holding one session's summary in memory at a time. */
export function writeReport(
  sources: Source[],
  path: string,
  onProgress: (done: number) => void,
): Totals {
  const file = create(path);
  try {
    writeAll(file, head());
    const totals: Totals = { sessions: 0, events: 0, counts: {} };
    const index = new PackedList(file, "index");
    for (const { id, artifacts } of sources) {
      onProgress(totals.sessions);
      const timeline = new PackedList(file, `timeline-${totals.sessions++}`);
      const summary = summarise(id, artifacts, (entry) => timeline.push(entry));
      timeline.flush();
      index.push(summary);
      totals.events += summary.events;
      for (const [kind, count] of Object.entries(summary.counts) as [keyof Counts, number][]) {
        totals.counts[kind] = (totals.counts[kind] ?? 0) + count;
      }
    }
    index.flush();
    // Last, so that a page that was cut short shows no totals at all rather than wrong ones.
    writeAll(file, `<script type="module">${SCRIPT}</script>\n`);
    return totals;
  } finally {
    file.close();
  }
}

function create(path: string): Deno.FsFile {
  try {
    // Commands and paths are as private in the page as they are in the journals.
    return Deno.openSync(path, { write: true, create: true, truncate: true, mode: 0o600 });
  } catch (error) {
    const hint = "name a file in a folder that exists and can be written";
    throw new UserError(`cannot write the report: ${messageOf(error)}`, hint);
  }
}

function head(): string {
  const only = (text: string): string =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${only(SCRIPT)}; style-src ${only(STYLE)}`;
  return `<!doctype html>
<html lang="en" data-format="${PAGE_VERSION}" data-written="${Date.now()}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="byline ${VERSION}">
<title>Agent sessions · byline</title>
<style>${STYLE}</style>
${BODY}`;
}

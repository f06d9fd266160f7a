import { stat } from "../base/files.ts";
import { addTo } from "../base/groups.ts";
import { inside, resolve } from "../base/paths.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions, readJournal } from "../journal/read.ts";
import { numberSetting } from "../session/settings.ts";
import type { Changes } from "./changes.ts";
import { UNKNOWN_AGENT } from "./format.ts";
import type { NewLink } from "./store.ts";
import type { Window, Write } from "./writes.ts";

/** How far before a commit its writes are looked for, in milliseconds. */
export interface Lookback {
  min: number;
  max: number;
}

const MINUTE = 60_000;

/** `byline.minLookback` and `byline.maxLookback`, which are in minutes. */
export async function lookback(): Promise<Lookback> {
  return {
    min: MINUTE * await numberSetting("minLookback", 2 * 60),
    max: MINUTE * await numberSetting("maxLookback", 24 * 60),
  };
}

/** The writes between the parent's time and the commit's, stretched or cut to the look-backs. */
export async function writesInWindow(
  { time, parent }: Changes,
  { min, max }: Lookback,
  read: (window: Window) => Write[],
): Promise<Write[]> {
  // Git keeps whole seconds, so a write just before the commit can seem to come after it.
  const writes = read({ from: time - max, to: time + 999 });
  // The parent's time takes a process, and seldom matters.
  if (!parent || writes.every((write) => write.time >= time - min)) return writes;
  const seconds = parseInt(await git(["rev-list", "-1", "--timestamp", parent, "--"]).text());
  return writes.filter((write) => write.time >= Math.min(seconds * 1000, time - min));
}

/**
 * For each path that a session could have named, the commit's files that it accounts for: a file
 * accounts for itself, and a folder for the files that came or went with it.
 */
export function coverage({ files }: Changes): Map<string, string[]> {
  const covered = new Map<string, string[]>();
  for (const [file, cameOrWent] of files) {
    for (let end = file.length; end > 0; end = cameOrWent ? file.lastIndexOf("/", end - 1) : 0) {
      addTo(covered, file.slice(0, end), file);
    }
  }
  return covered;
}

/** A link for each session that wrote one of the files: most files first, then the most recent. */
export function matchWrites(
  commit: string,
  covered: Map<string, string[]>,
  writes: Iterable<Write>,
): NewLink[] {
  const found = new Map<string, { last: Write; paths: Set<string> }>();
  for (const write of writes) {
    if (!covered.has(write.path)) continue;
    const key = `${write.agent}/${write.session}`;
    const match = found.get(key) ?? { last: write, paths: new Set() };
    if (write.time > match.last.time) match.last = write;
    match.paths.add(write.path);
    found.set(key, match);
  }
  return Array.from(found.values(), ({ last, paths }) => {
    return { ...last, files: new Set([...paths].flatMap((path) => covered.get(path)!)).size };
  }).sort((a, b) => b.files - a.files || b.time - a.time)
    .map(({ agent, session, files }) => ({ commit, agent, session, files }));
}

/** The writes to this work tree that the journals hold, which go back further than the index. */
export function* journaledWrites({ root }: Repository, { from, to }: Window): Generator<Write> {
  for (const session of journaledSessions()) {
    if ((stat(journalPath(session))?.mtime?.getTime() ?? 0) < from) continue;
    for (const record of readJournal(session)) {
      const time = Date.parse(record.time);
      if (record.event !== "tool" || time < from || time > to) continue;
      for (const file of record.files ?? []) {
        const path = inside(root, resolve(record.repository ?? "/", file));
        if (path) yield { session, agent: record.agent ?? UNKNOWN_AGENT, path, time };
      }
    }
  }
}

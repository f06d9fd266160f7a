import { UserError } from "../base/errors.ts";
import { listFolder, remove, stat } from "../base/files.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions, readJournal } from "../journal/read.ts";
import { readRewrites, rewriteLogPath } from "../journal/rewrites.ts";
import { capturesFolder } from "../push/format.ts";
import { captureNames, readCapture } from "../push/stored.ts";

/** Everything that one session left in the artifacts, or one capture that has no session. */
export interface Remains {
  session?: string;
  /** When it last did anything, in milliseconds since the epoch. */
  last: number;
  /** The journal comes first: an interrupted removal then leaves no journal naming a lost capture. */
  paths: string[];
}

const UNITS: Record<string, number> = { h: 1, d: 24, w: 7 * 24, y: 365 * 24 };

/** The milliseconds in an age such as `90d`. There is no `m`: it could be minutes or months. */
export function parseAge(text: string): number {
  const [, count, unit = ""] = /^(\d+)([hdwy])$/.exec(text) ?? [];
  if (count) return Number(count) * UNITS[unit]! * 3_600_000;
  throw new UserError(`bad age '${text}'`, "give a whole number and h, d, w or y, as in 90d");
}

/**
 * What has been idle since before `cutoff`, oldest first. Times come from the records, since copying
 * a folder changes those of its files. What cannot be told to be byline's own is never included.
 */
export async function idleSince(cutoff: number, artifacts: string): Promise<Remains[]> {
  const found = new Map<string, Remains>();
  const add = (session: string | undefined, path: string, records: Iterable<Timed>): void => {
    const remains = found.get(session ?? path) ?? { session, last: 0, paths: [] };
    for (const { time } of records) {
      remains.last = Math.max(remains.last, Date.parse(time) || 0);
      if (remains.last >= cutoff) break;
    }
    remains.paths.push(path);
    found.set(session ?? path, remains);
  };

  for (const id of journaledSessions(artifacts)) {
    add(id, journalPath(id, artifacts), ownRecords(id, artifacts));
  }
  for (const name of listFolder(`${artifacts}/_provenance`)) {
    const id = /^(.+)\.log$/.exec(name)?.[1];
    if (id) add(id, rewriteLogPath(id, artifacts), readRewrites(id, artifacts));
  }
  for (const name of captureNames(artifacts)) {
    const path = `${capturesFolder(artifacts)}/${name}`;
    const metadata = (await readCapture(path).catch(() => undefined))?.metadata;
    if (metadata) add(metadata.session, path, [metadata]);
  }
  for (const id of listFolder(`${artifacts}/state`)) {
    const path = `${artifacts}/state/${id}`;
    add(id, path, found.has(id) ? [] : stateTimes(path));
  }
  return [...found.values()].filter(({ last }) => last > 0 && last < cutoff)
    .sort((a, b) => a.last - b.last);
}

interface Timed {
  time: string;
}

function* ownRecords(id: string, artifacts: string): Generator<Timed> {
  for (const record of readJournal(id, artifacts)) if (record["session.id"] === id) yield record;
}

/** A session that recorded nothing leaves only these files, which hold no time of their own. */
function stateTimes(folder: string): Timed[] {
  return listFolder(folder).filter((name) => /^(first-seen|(policy|agent)-.+\.json)$/.test(name))
    .map((name) => ({ time: stat(`${folder}/${name}`)?.mtime?.toISOString() ?? "" }));
}

/** The size of a file, or of all that a folder holds. Symlinks are not followed. */
export function sizeOf(path: string): number {
  const info = Deno.lstatSync(path);
  if (!info.isDirectory) return info.size;
  return listFolder(path).reduce((sum, name) => sum + sizeOf(`${path}/${name}`), 0);
}

/** Removes what a session left. */
export function prune({ paths }: Remains): void {
  paths.forEach(remove);
}

import { UserError } from "../base/errors.ts";
import { listFolder, remove, stat } from "../base/files.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions, readJournal } from "../journal/read.ts";
import { readRewrites, rewriteLogPath } from "../journal/rewrites.ts";
import { capturesFolder } from "../push/format.ts";
import { captureNames, readCapture } from "../push/stored.ts";
import { isSessionId } from "../session/id.ts";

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
 * a folder changes those of its files; only what holds no readable time goes by its file's.
 */
export async function idleSince(cutoff: number, artifacts: string): Promise<Remains[]> {
  const found = new Map<string, Remains>();
  const add = (session: string | undefined, path: string, last: number): void => {
    const remains = found.get(session ?? path) ?? { session, last: 0, paths: [] };
    remains.last = Math.max(remains.last, last);
    remains.paths.push(path);
    found.set(session ?? path, remains);
  };
  const timeOf = (path: string, records: Iterable<{ time: string }>): number => {
    let last = 0;
    for (const { time } of records) {
      last = Math.max(last, Date.parse(time) || 0);
      if (last >= cutoff) break;
    }
    return last || (stat(path)?.mtime?.getTime() ?? Infinity);
  };

  for (const id of journaledSessions(artifacts)) {
    const path = journalPath(id, artifacts);
    add(id, path, timeOf(path, readJournal(id, artifacts)));
  }
  for (const name of listFolder(`${artifacts}/_provenance`)) {
    const id = name.slice(0, -".log".length);
    const path = rewriteLogPath(id, artifacts);
    if (name.endsWith(".log")) add(id, path, timeOf(path, readRewrites(id, artifacts)));
  }
  for (const name of captureNames(artifacts)) {
    const path = `${capturesFolder(artifacts)}/${name}`;
    // A folder that is not known to be a capture is not byline's to remove.
    const metadata = (await readCapture(path).catch(() => undefined))?.metadata;
    if (metadata) add(metadata.session, path, timeOf(path, [metadata]));
  }
  for (const id of listFolder(`${artifacts}/state`).filter(isSessionId)) {
    const path = `${artifacts}/state/${id}`;
    add(id, path, found.has(id) ? 0 : timeOf(path, []));
  }
  return [...found.values()].filter(({ last }) => last < cutoff).sort((a, b) => a.last - b.last);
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

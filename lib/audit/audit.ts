import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { basename } from "../base/paths.ts";
import { journalPath, recordingOffFile } from "../journal/append.ts";
import { journaledSessions, readLines } from "../journal/read.ts";
import { capturesFolder } from "../push/format.ts";
import { captureNames } from "../push/stored.ts";
import { checkCapture } from "./captures.ts";
import { ChainCheck, type Damage, type Head } from "./chain.ts";
import { gapIn } from "./gaps.ts";

/** Something that byline missed or failed to record. */
export interface Gap {
  session?: string;
  record?: number;
  time?: string;
  reason: string;
}

/** What an audit checked and found. */
export interface Audit {
  sessions: number;
  records: number;
  captures: number;
  /** With a seal: how many of the records were written after it, and so are not covered. */
  unsealed?: number;
  damage: (Damage & { session?: string })[];
  gaps: Gap[];
}

/** What to audit. */
export interface AuditOptions {
  artifacts: string;
  /** Only these sessions; none means all, and the captures outside any. */
  sessions: string[];
  /** Each sealed session's head. */
  sealed?: Map<string, Head>;
  onProgress?: (done: number, total: number) => void;
}

/**
 * Checks journals against their own chain and a seal, and captures against the journals.
 *
 * @throws {UserError} when there is nothing to check, which must not look like a pass
 */
export async function audit(options: AuditOptions): Promise<Audit> {
  const { artifacts, sealed, onProgress } = options;
  const known = new Set([...journaledSessions(artifacts), ...sealed?.keys() ?? []]);
  const ids = chooseSessions(known, options.sessions, artifacts);
  const result: Audit = { sessions: ids.length, records: 0, captures: 0, damage: [], gaps: [] };
  if (sealed) result.unsealed = 0;
  const unchained = new Set(options.sessions.length > 0 ? [] : captureNames(artifacts));
  for (const [done, session] of ids.entries()) {
    onProgress?.(done, ids.length);
    for (const [name, digest] of auditJournal(session, options, result)) {
      unchained.delete(name);
      await auditCapture(name, digest, session);
    }
  }
  for (const name of unchained) {
    const session = await auditCapture(name);
    if (session) result.gaps.push({ session, reason: `capture ${name} is not in the journal` });
  }
  if (stat(`${artifacts}/${basename(recordingOffFile())}`)) {
    result.gaps.push({ reason: "the journal is switched off" });
  }
  return result;

  async function auditCapture(
    name: string,
    digest?: string,
    session?: string,
  ): Promise<string | undefined> {
    const found = await checkCapture(name, `${capturesFolder(artifacts)}/${name}`, digest);
    result.captures++;
    for (const damage of found.damage) {
      result.damage.push({ session: session ?? found.session, ...damage });
    }
    return found.session;
  }
}

/**
 * The sessions that were asked for, or all that are known.
 *
 * @throws {UserError} when one is unknown, or there is none
 */
export function chooseSessions(known: Set<string>, asked: string[], artifacts: string): string[] {
  const unknown = asked.find((id) => !known.has(id));
  if (unknown === undefined && known.size > 0) {
    return [...asked.length > 0 ? new Set(asked) : known];
  }
  throw new UserError(
    `no journal${unknown === undefined ? "" : ` of session '${unknown}'`} in '${artifacts}'`,
    "name the folder that holds sessions/<id>.jsonl with --artifacts or BYLINE_ARTIFACTS",
  );
}

/** Adds one journal to the result, and gives the digest of each capture that it names. */
function auditJournal(
  session: string,
  { artifacts, sealed }: AuditOptions,
  result: Audit,
): Map<string, string | undefined> {
  const head = sealed?.get(session);
  const chain = new ChainCheck(session, head);
  const captures = new Map<string, string | undefined>();
  for (const line of readLines(journalPath(session, artifacts))) {
    const record = chain.add(line);
    if (!record) continue;
    result.records++;
    if (sealed && record.seq > (head?.seq ?? 0)) result.unsealed!++;
    const reason = gapIn(record);
    if (reason) result.gaps.push({ session, record: record.seq, time: record.time, reason });
    if (record.event === "push" && typeof record.capture === "string") {
      captures.set(basename(record.capture), record["capture.digest"]);
    }
  }
  for (const damage of chain.finish()) result.damage.push({ session, ...damage });
  return captures;
}

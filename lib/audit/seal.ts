import * as v from "valibot";
import { UserError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { journalHead, journalPath } from "../journal/append.ts";
import { journaledSessions } from "../journal/read.ts";
import { allowedSigner, sign, signerOf } from "../policy/signing.ts";
import { isSessionId } from "../session/id.ts";
import { chooseSessions } from "./audit.ts";

const SealSchema = v.object({
  v: v.literal(1),
  time: v.string(),
  heads: v.array(v.object({
    session: v.pipe(v.string(), v.check(isSessionId)),
    seq: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
    hash: v.string(),
  })),
  signature: v.optional(v.string()),
});

/** The last record of some journals at one time. Its hash vouches for all that came before. */
export type Seal = v.InferOutput<typeof SealSchema>;

/** Seals some sessions, or all, and signs that if there is a key. */
export async function makeSeal(artifacts: string, sessions: string[], key?: string): Promise<Seal> {
  const heads = chooseSessions(new Set(journaledSessions(artifacts)), sessions, artifacts)
    .map((session) => ({ session, ...journalHead(journalPath(session, artifacts)) }));
  const seal: Seal = { v: 1, time: new Date().toISOString(), heads };
  return key === undefined
    ? seal
    : { ...seal, signature: await sign(statement(seal), key, "seal") };
}

/**
 * The seal in a file.
 *
 * @throws {UserError} when there is none
 */
export function readSeal(path: string): Seal {
  const hint = "name a file that holds the output of 'byline seal', as UTF-8";
  const text = readText(path);
  if (text === undefined) throw new UserError(`no seal at '${path}'`, hint);
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), SealSchema), text);
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0]);
  const fault = field ? `bad field '${field}'` : "it is not a JSON object";
  throw new UserError(`cannot read the seal '${path}': ${fault}`, hint);
}

/**
 * Which of the keys listed in `signersFile` signed a seal, if any did.
 *
 * @throws {UserError} when that file lists no key
 */
export async function sealSigner(seal: Seal, signersFile: string): Promise<string | undefined> {
  const signers = readText(signersFile)?.split(/\r\n?|\n/) ?? [];
  if (!signers.some(allowedSigner)) {
    const hint = "name an SSH public key file, or a list of allowed signers";
    throw new UserError(`no public key in '${signersFile}'`, hint);
  }
  return seal.signature && await signerOf(statement(seal), seal.signature, "seal", signers) ||
    undefined;
}

/** What is signed: the seal's values, so that storing it in another layout keeps it valid. */
function statement({ v: version, time, heads }: Seal): string {
  return JSON.stringify([
    version,
    time,
    heads.map(({ session, seq, hash }) => [session, seq, hash]),
  ]);
}

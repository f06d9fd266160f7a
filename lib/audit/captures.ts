import { messageOf } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { FILES } from "../push/format.ts";
import { captureFaults, readCapture } from "../push/stored.ts";
import type { Damage } from "./chain.ts";

/** What the capture at `path` shows of damage. `digest` is the one that a journal holds for it. */
export async function checkCapture(
  capture: string,
  path: string,
  digest?: string,
): Promise<{ damage: Damage[]; session?: string }> {
  const one = (kind: Damage["kind"], evidence: string): { damage: Damage[] } => ({
    damage: [{ kind, capture, evidence }],
  });
  if (!stat(path)) return one("dropped", "the journal names it, but its folder is gone");
  const stored = await readCapture(path).catch(messageOf);
  if (typeof stored === "string") return one("edited", stored);
  if (digest !== undefined && stored.digest !== digest) {
    return one("edited", `${FILES.metadata} does not match the digest in the journal`);
  }
  const faults = await captureFaults(stored);
  const damage = faults.map((evidence): Damage => ({ kind: "edited", capture, evidence }));
  return { damage, session: stored.metadata.session };
}

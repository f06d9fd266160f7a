// Runs inside every commit, push and tool call: with a warm pin it reads a few files and no more.
import { listFolder, makeFolder, readText, replaceFile, stat } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { readStored } from "../base/stored.ts";
import { quickHash } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { policyFolder, stateFolder } from "../session/environment.ts";
import { hasPolicyFile, isTooLarge } from "./policy_file.ts";
import { type LoadedPolicy, USUAL_BRANCHES } from "./types.ts";

/** A session's policy for one repository, as it is stored. */
interface Pin {
  v: 1;
  /** Changes when the organisation's policy does, or another repository takes this one's place. */
  stamp: string;
  /** For a pin that holds no policy of the repository's: the state of the refs that could bring one. */
  refs?: string;
  policy: LoadedPolicy;
}

/**
 * The policy in force: the organisation's as it is now, and the repository's as the session first
 * saw it on the default branch. With no session it is read afresh. A policy that cannot be read is
 * a `problem` in the result, not an error.
 */
export async function loadPolicy(
  repository: Repository | undefined,
  sessionId: string | undefined,
): Promise<LoadedPolicy> {
  const path = sessionId && pinPath(repository, sessionId);
  const pin = path ? readStored<Pin>(path) : undefined;
  const stamp = stampOf(repository);
  if (pin?.stamp === stamp && holds(pin, repository)) return pin.policy;

  const refs = path && repository && refsStamp(repository, pin?.policy);
  const { resolvePolicy } = await import("./resolve.ts");
  const policy = await resolvePolicy(repository, pin?.policy);
  if (path) writePin(path, { v: 1, stamp, refs, policy });
  return policy;
}

/**
 * A pin of nothing is provisional: a default branch, or a first policy, may yet arrive. And a
 * failure to read may be passing, unless it is in a file that was found.
 */
function holds({ policy, refs }: Pin, repository: Repository | undefined): boolean {
  if (policy.organisation.problem) return false;
  if (!repository || policy.repository.source) return true;
  if (policy.repository.problem) return false;
  if (policy.defaultBranch && !hasPolicyFile(repository)) return true;
  return refs === refsStamp(repository, policy);
}

/** Changes when a default branch appears or moves, but not with a commit on another branch. */
function refsStamp(repository: Repository, policy: LoadedPolicy | undefined): string {
  const { commonDir } = repository;
  const files = ["config", "FETCH_HEAD", "packed-refs", "reftable/tables.list", ...USUAL_BRANCHES];
  const ref = policy?.defaultBranch?.ref;
  if (ref && !files.includes(ref)) files.push(ref);
  const times = files.map((name) => stat(`${commonDir}/${name}`)?.mtime?.getTime());
  return JSON.stringify([times, listFolder(`${commonDir}/refs/heads`), hasPolicyFile(repository)]);
}

function stampOf(repository: Repository | undefined): string {
  const born = repository && stat(repository.commonDir);
  const parts: unknown[] = [born?.ino, born?.birthtime?.getTime(), policyFolder()];
  try {
    for (const name of listFolder(policyFolder())) {
      const path = `${policyFolder()}/${name}`;
      // The content itself: an edit can keep a file's size and time.
      if (/\.(yml|sig)$|^allowed_signers$/.test(name)) {
        parts.push(name, isTooLarge(path) || readText(path));
      }
    }
  } catch (error) {
    parts.push(`${error}`);
  }
  return JSON.stringify(parts);
}

// A pin that cannot be kept costs time, and leaves the policy on the default branch in force.

function pinPath(repository: Repository | undefined, id: string): string | undefined {
  try {
    return `${stateFolder(id)}/policy-${quickHash(repository?.commonDir ?? "")}.json`;
  } catch { /* There is no artifacts folder. */ }
}

function writePin(path: string, pin: Pin): void {
  try {
    makeFolder(dirname(path));
    replaceFile(path, JSON.stringify(pin));
  } catch { /* The journal is in the same folder, and its writer gives the warning. */ }
}

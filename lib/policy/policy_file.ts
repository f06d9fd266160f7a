import { stat } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import type { Repository } from "../git/repository.ts";
import { POLICY_FILES, type Problem } from "./types.ts";

/** Whether the work tree has a policy file, which may not be the one in force. */
export function hasPolicyFile({ root }: Repository): boolean {
  return POLICY_FILES.some((name) => stat(`${root}/${name}`));
}

/** Whether a file is larger than a policy may be, and so is not to be read. */
export function isTooLarge(path: string): boolean {
  return (stat(path)?.size ?? 0) > LIMITS.policyBytes;
}

/** The problem of a policy file past the size limit. */
export function tooLarge(source: string): Problem {
  return {
    message: `${source}: the file is larger than ${LIMITS.policyBytes / 1024} KiB`,
    hint: "use patterns in place of long lists",
  };
}

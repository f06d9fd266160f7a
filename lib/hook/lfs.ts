import { readText, stat } from "../base/files.ts";
import { onPath } from "../base/programs.ts";
import type { Config } from "../git/config_values.ts";

const LFS_HOOKS = ["pre-push", "post-checkout", "post-commit", "post-merge"];

/**
 * Whether byline must run Git LFS's hook of this name, given the repository's own. Git LFS cannot
 * install its hooks where byline's or a hook manager's are, and without them a push loses the objects.
 */
export function needsLfs(
  name: string,
  hook: string | undefined,
  commonDir: string,
  config: Config,
): boolean {
  const isPush = name === "pre-push";
  if (!LFS_HOOKS.includes(name) || (hook && (!isPush || /git.lfs/.test(readText(hook) ?? "")))) {
    return false;
  }
  const isUsed = stat(`${commonDir}/lfs/objects`) || (isPush && config.get("lfs.storage"));
  return !!isUsed && onPath("git-lfs");
}

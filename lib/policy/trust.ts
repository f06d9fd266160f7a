import { ifPresent } from "../base/files.ts";
import { expandHome } from "../base/home.ts";
import { dirname, inside } from "../base/paths.ts";
import type { Repository } from "../git/repository.ts";
import { operatorSetting } from "../session/settings.ts";

/**
 * Whether the operator lists a repository in `byline.trust`. As in git's `safe.directory`, a value
 * is a repository's path, a folder followed by `/*`, or `*`; an empty one clears the list.
 */
export async function isTrusted({ root, commonDir }: Repository): Promise<boolean> {
  const values = await operatorSetting("trust", root);
  // A linked worktree is trusted with its repository.
  const paths = [root, commonDir.endsWith("/.git") ? dirname(commonDir) : commonDir];
  return values.slice(values.lastIndexOf("") + 1).some((value) => {
    if (value === "*") return true;
    const named = expandHome(value).replace(/\*$/, "");
    const real = named.startsWith("/") ? ifPresent(() => Deno.realPathSync(named)) : undefined;
    if (real === undefined) return false;
    return paths.some((path) => value.endsWith("/*") ? inside(real, path) : path === real);
  });
}

import { git } from "./run.ts";

/** The first git that runs hooks defined in its config. */
export const CONFIG_HOOKS_GIT = "2.54";

/** The version of the first git on `PATH`, or of `program`: `2.39.5`. */
export async function gitVersion(program?: string): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await git(["version"], { program }).text())?.[0] ?? "0";
}

/** Whether `version` is `least` or later. */
export function isAtLeast(version: string, least: string): boolean {
  // `localeCompare` could do this, but its first call takes five milliseconds.
  const rank = (text: string): number =>
    text.split(".").reduce((sum, part, at) => sum + Number(part) / 1000 ** at, 0);
  return rank(version) >= rank(least);
}

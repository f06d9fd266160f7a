import { git } from "./run.ts";

/** The first git that runs hooks defined in its config. */
export const CONFIG_HOOKS_GIT = "2.54";

/** The version of the first git on `PATH`, or of `program`: `2.39.5`. */
export async function gitVersion(program?: string): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await git(["version"], { program }).text())?.[0] ?? "0";
}

/** Whether `version` is `least` or later. */
export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

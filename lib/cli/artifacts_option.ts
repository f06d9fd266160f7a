import { resolve } from "../base/paths.ts";
import { artifactsFolder } from "../session/environment.ts";
import type { Flags } from "./command.ts";

/** The option of commands that also run outside the sandbox, on a copy of its artifacts. */
export const ARTIFACTS_OPTION = {
  "--artifacts <folder>": "Use this artifacts folder rather than this machine's",
};

/** The artifacts folder that a command is to use, as an absolute path. */
export function chosenArtifacts(flags: Flags): string {
  const given = flags.get("artifacts");
  return given === undefined ? artifactsFolder() : resolve(Deno.cwd(), given);
}

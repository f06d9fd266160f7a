import { makeFolder } from "../base/files.ts";
import { artifactsFolder } from "./settings.ts";

/** A new private folder, for the caller to remove. A sandbox may let us write only artifacts. */
export function scratchFolder(): string {
  try {
    return Deno.makeTempDirSync({ prefix: "byline-" });
  } catch {
    makeFolder(artifactsFolder());
    return Deno.makeTempDirSync({ prefix: ".scratch-", dir: artifactsFolder() });
  }
}

import { makeFolder, remove } from "../base/files.ts";
import { encode } from "../base/text.ts";
import { artifactsFolder } from "./environment.ts";

/** Runs `work` with a private folder that starts with these files, and removes it afterwards. */
export async function withScratchFolder<T>(
  files: Record<string, string | Uint8Array>,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = scratchFolder();
  try {
    for (const [name, data] of Object.entries(files)) {
      Deno.writeFileSync(`${folder}/${name}`, typeof data === "string" ? encode(data) : data);
    }
    return await work(folder);
  } finally {
    remove(folder);
  }
}

/** A sandbox may let us write only artifacts. */
function scratchFolder(): string {
  try {
    return Deno.makeTempDirSync({ prefix: "byline-" });
  } catch {
    makeFolder(artifactsFolder());
    return Deno.makeTempDirSync({ prefix: ".scratch-", dir: artifactsFolder() });
  }
}

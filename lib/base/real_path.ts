import { ifPresent } from "./files.ts";
import { basename, dirname, resolve } from "./paths.ts";

/** An absolute path with its symlinks resolved, as far as it exists. */
export function realPath(path: string): string {
  return ifPresent(() => Deno.realPathSync(path)) ??
    resolve(realPath(dirname(path)), basename(path));
}

import { searchPath } from "./paths.ts";

/** Each distinct program of this name on `PATH`, in the order that a shell would find them. */
export function programsNamed(name: string): string[] {
  const byRealPath = new Map<string, string>();
  for (const folder of searchPath()) {
    const path = `${folder || "."}/${name}`;
    try {
      const { isFile, mode } = Deno.statSync(path);
      const real = Deno.realPathSync(path);
      if (isFile && mode! & 0o111 && !byRealPath.has(real)) byRealPath.set(real, path);
    } catch { /* It is not there, or the folder is closed to this user. */ }
  }
  return [...byRealPath.values()];
}

/** Whether a program can be found by name. */
export function onPath(name: string): boolean {
  return programsNamed(name).length > 0;
}

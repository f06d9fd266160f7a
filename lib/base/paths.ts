// POSIX paths. `node:path` would do, but importing it costs a hook up to 15 ms on Deno 2.

/** The folder that holds `path`. */
export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

/** The last component of `path`. */
export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `path` made absolute against `base`, with `.` and `..` folded. Symlinks are not read. */
export function resolve(base: string, path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${base}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

/** `path` relative to `folder` (empty for the folder itself), or undefined when it is outside. */
export function inside(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** The folders on `PATH`, in order. */
export function searchPath(): string[] {
  return Deno.env.get("PATH")?.split(":") ?? [];
}

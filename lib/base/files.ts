import { dirname } from "./paths.ts";
import { decode, encode, toByteString } from "./text.ts";

/** Runs a file call, giving undefined when the path does not exist. */
export function ifPresent<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    const { code } = error as { code?: string };
    if (error instanceof Deno.errors.NotFound || code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** A file's status, following symlinks. */
export function stat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.statSync(path));
}

/** Whether a path is there. One that cannot be looked at is not. */
export function exists(path: string): boolean {
  try {
    return stat(path) !== undefined;
  } catch {
    return false;
  }
}

/** A file's text without its BOM, or undefined when there is no such file. */
export function readText(path: string): string | undefined {
  return ifPresent(() => decode(Deno.readFileSync(path)));
}

/** A file as one character per byte, for editing with no loss; undefined when there is none. */
export function readByteString(path: string): string | undefined {
  return ifPresent(() => toByteString(Deno.readFileSync(path)));
}

/** The names in a folder, sorted; none when it does not exist. */
export function listFolder(path: string): string[] {
  return ifPresent(() => Array.from(Deno.readDirSync(path), (entry) => entry.name).sort()) ?? [];
}

/** Removes a file or a whole folder, if it is there. */
export function remove(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

/** Creates a folder and its parents; by default only their owner can enter them. */
export function makeFolder(path: string, mode = 0o700): void {
  Deno.mkdirSync(path, { recursive: true, mode });
}

/** Writes all of `data`, which one `write` call need not do. */
export function writeAll(
  file: { writeSync(bytes: Uint8Array): number },
  data: string | Uint8Array,
): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** Appends to a private log, creating it and its folder. */
export function appendPrivate(path: string, text: string): void {
  makeFolder(dirname(path));
  Deno.writeTextFileSync(path, text, { append: true, mode: 0o600 });
}

/**
 * Replaces a file in one step: a reader, or a crash, sees the old content or the new. It gets exactly
 * `mode`, or with `"umask"` what any new file of the user's would.
 */
export function replaceFile(
  path: string,
  data: string | Uint8Array,
  mode: number | "umask" = 0o600,
): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  swapIn(path, (draft) => Deno.writeFileSync(draft, bytes, mode === "umask" ? {} : { mode }));
}

/** Has `create` make a file beside `path`, and puts it there in one step. */
export function swapIn(path: string, create: (draft: string) => void): void {
  const draft = `${path}.${Deno.pid}.tmp`;
  try {
    create(draft);
    Deno.renameSync(draft, path);
  } finally {
    // A rename between two links to one file leaves both.
    remove(draft);
  }
}

/** Adds to the end of a file: all of `bytes`, or on a full disk none. */
export function appendWhole(path: string, bytes: Uint8Array): void {
  withFile(path, { append: true }, (file) => {
    const size = file.seekSync(0, Deno.SeekMode.End);
    try {
      writeAll(file, bytes);
    } catch (error) {
      file.truncateSync(size);
      throw error;
    }
  });
}

/** Opens a file for as long as `work` takes. */
export function withFile<T>(
  path: string,
  options: Deno.OpenOptions,
  work: (file: Deno.FsFile) => T,
): T {
  const file = Deno.openSync(path, options);
  try {
    return work(file);
  } finally {
    file.close();
  }
}

/** Up to `length` bytes of a file, from `start` on. */
export function readPart(path: string, start: number, length: number): Uint8Array {
  return withFile(path, { read: true }, (file) => {
    file.seekSync(start, Deno.SeekMode.Start);
    return readAll(file, length);
  });
}

/** Reads to the end, or `most` bytes. Streams would do it, but take a hook a millisecond to start. */
export function readAll(
  file: { readSync(bytes: Uint8Array): number | null },
  most = Infinity,
): Uint8Array {
  let bytes = new Uint8Array(Math.min(1 << 14, most));
  let size = 0;
  for (let count; size < most && (count = file.readSync(bytes.subarray(size))) !== null;) {
    size += count;
    if (size < bytes.length || size === most) continue;
    const full = bytes;
    bytes = new Uint8Array(Math.min(size * 2, most));
    bytes.set(full);
  }
  return bytes.subarray(0, size);
}

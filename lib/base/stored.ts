import { readText } from "./files.ts";

/** A stored record, unless it is missing, damaged or of another version: each can be made again. */
export function readStored<T extends { v: 1 }>(path: string): T | undefined {
  try {
    const stored = JSON.parse(readText(path) ?? "{}");
    return stored.v === 1 ? stored : undefined;
  } catch {
    return undefined;
  }
}

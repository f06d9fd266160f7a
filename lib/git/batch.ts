import { decode } from "../base/text.ts";
import { git, type GitOptions } from "./run.ts";

/** An object of the repository. */
export interface StoredObject {
  id: string;
  type: string;
  bytes: Uint8Array;
}

/** The object behind each name (an id, a ref or `<tree>:<path>`), read with one process. */
export async function readObjects(
  names: string[],
  options?: GitOptions,
): Promise<(StoredObject | undefined)[]> {
  if (names.length === 0) return [];
  const input = `${names.join("\n")}\n`;
  const output = await git(["cat-file", "--batch", "--buffer"], { ...options, input }).bytes();
  let at = 0;
  return names.map(() => {
    const end = output.indexOf(0x0a, at);
    const [, id, type = "", size] = /^(\w+) (\w+) (\d+)$/.exec(decode(output.subarray(at, end))) ??
      [];
    at = end + 1;
    if (!id) return undefined;
    at += Number(size) + 1;
    return { id, type, bytes: output.subarray(end + 1, at - 1) };
  });
}

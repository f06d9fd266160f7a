import { hex, sha256 } from "./text.ts";

const PIECE = 1 << 20;

/** The SHA-256 of a file of any size. */
export async function fileDigest(path: string): Promise<string> {
  if (Deno.statSync(path).size <= PIECE) return await sha256(Deno.readFileSync(path));
  // Web Crypto cannot hash in pieces, and this import is too slow for a hook with a small file.
  const hash = (await import("node:crypto")).createHash("sha256");
  const file = Deno.openSync(path);
  try {
    const buffer = new Uint8Array(PIECE);
    for (let count; (count = await file.read(buffer)) !== null;) {
      hash.update(buffer.subarray(0, count));
    }
  } finally {
    file.close();
  }
  return hex(hash.digest());
}

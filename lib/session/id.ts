import { LIMITS } from "../base/limits.ts";
import { hex, sha256 } from "../base/text.ts";

/** A session id, as a regular expression's source. It is safe in a trailer and as a file name. */
export const ID_PATTERN = `[A-Za-z0-9][A-Za-z0-9:._-]{0,${LIMITS.sessionIdLength - 1}}`;

/** The pattern, in words. */
export const ID_RULE = "an id is letters, digits and ':._-'";

const WHOLE_ID = new RegExp(`^${ID_PATTERN}$`);

/** Whether `text` is a well-formed session id. */
export function isSessionId(text: string): boolean {
  return WHOLE_ID.test(text);
}

/**
 * The id for what someone gave as one, or undefined when it has no letter or digit to keep. An id
 * that loses characters gains a short digest of the original, so `a/b` and `ab` stay apart.
 */
export async function cleanId(given: string): Promise<string | undefined> {
  const text = given.trim();
  if (isSessionId(text)) return text;
  const kept = text.replace(/[^A-Za-z0-9:._-]/g, "").replace(/^[:._-]+/, "");
  if (!kept) return undefined;
  return `${kept.slice(0, LIMITS.sessionIdLength - 7)}-${(await sha256(text)).slice(0, 6)}`;
}

/** A fresh id, such as `2027-01-02T09:00:00Z-7f3a9c`. */
export function newId(): string {
  const time = new Date().toISOString().replace(/\.\d+/, "");
  return `${time}-${hex(crypto.getRandomValues(new Uint8Array(3)))}`;
}

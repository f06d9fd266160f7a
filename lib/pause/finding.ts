import type { Layer } from "../policy/types.ts";
import { UNKNOWN } from "../shell/command.ts";

/** What one rule says about a tool call. */
export interface Finding {
  /** `allow` is something worth recording that stops nothing. */
  decision: "allow" | "ask" | "deny";
  /** The rule's name, or a policy's key and entry. */
  rule: string;
  problem: string;
  /** What to do instead. A command in it stands between backquotes, and is itself allowed. */
  next: string;
  /** Whose rule it is; absent for byline's own. */
  layer?: Layer;
}

/** The next step where no other command would do. */
export const TELL_THE_PERSON = "if the task needs this, stop and tell the person";

/** Text from a command, fit to stand in a message. */
export function quoted(text: string): string {
  const short = text.length > 160 ? `${text.slice(0, 160)}${UNKNOWN}` : text;
  return `'${short.replaceAll(UNKNOWN, "...")}'`;
}

/** Whether all of `text` matches a pattern in which `*` is any run of characters. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === pattern;
  let at = first.length;
  for (const part of rest) {
    if ((at = text.indexOf(part, at)) < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

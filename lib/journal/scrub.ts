// What is taken out of an event before it is written: secrets, and the contents of files.
import { LIMITS } from "../base/limits.ts";
import { redact } from "../base/redact.ts";

/** Fields that hold free text or a URL, and so may hold a secret. */
const FREE_TEXT = /^(message|reason|remote|vcs\.repository\.url\.full)$/;

// Each pattern is bounded, or cannot fail once begun, so the time is linear in the text.

/** The last here-document of a line: the line's rest, then everything up to its delimiter. */
const HERE_DOCUMENT =
  /((?<!<)<<-?[ \t]*\\?["']?(?!\d+ ?\))(\w[\w.-]*)\b(?:(?![^<\n]<<[^<]).){0,2000})\r?\n[^]*?(\n\t*\2$|$(?![\r\n]))/gm;
const QUOTED = String.raw`"(?:[^"\\]+|\\[^])*"?|'[^']*'?|\\[^]`;
const HERE_STRING = new RegExp(String.raw`(<<<[ \t]*)(?:${QUOTED}|[^\s"'\\;&|<>)]+)*`, "g");
const PATCH = /(\*\*\* Begin Patch)[^]*?(\n\*\*\* End Patch|$)/g;

/** `echo` or `printf` with its arguments, then what sends its output to a file, if anything does. */
const PRINTING = new RegExp(
  String.raw`\b(echo|printf)[ \t](?:${QUOTED}|[^\n"'\\;&|<>]+)*` +
    String.raw`(>(?!>?[ \t]*(?:&|/dev/))|\|[ \t]*(?:sudo )?tee\b)?`,
  "g",
);

/** A replacer for `JSON.stringify` that gives each field of an event as it may be recorded. */
export function withoutSecrets(key: string, value: unknown): unknown {
  if (key === "meta" && value) {
    // The name tells a secret from a plain value, so the two are redacted as one assignment.
    return Object.fromEntries(
      Object.entries(value).map(([name, text]) => {
        return [name, redact(`${name}=${text}`).replace(/^[^=]*=/, "")];
      }),
    );
  }
  if (typeof value !== "string") return value;
  if (key === "summary") return shortened(value, LIMITS.promptSummaryLength).replace(/\s+/g, " ");
  if (key !== "command") return FREE_TEXT.test(key) ? redact(value) : value;
  return shortened(withoutContent(value), LIMITS.journalCommandLength);
}

/** A command without the text that it plainly puts in a file or on a program's input. */
function withoutContent(command: string): string {
  let rest = command;
  if (rest.includes("<<")) {
    rest = rest.replace(HERE_DOCUMENT, "$1\n…$3").replace(HERE_STRING, "$1…");
  }
  if (rest.includes("*** Begin Patch")) rest = rest.replace(PATCH, "$1\n…$2");
  if (!rest.includes(">") && !rest.includes("tee")) return rest;
  return rest.replace(PRINTING, (all, program, toFile) => toFile ? `${program} … ${toFile}` : all);
}

/** Redacts well past the cut, since half a secret is no longer recognised as one. */
function shortened(text: string, length: number): string {
  const safe = redact(text.slice(0, length + 4096));
  return text.length > length + 4096 || safe.length > length
    ? `${safe.slice(0, length - 1)}…`
    : safe;
}

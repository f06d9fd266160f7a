import { writeAll } from "./files.ts";
import { redact } from "./redact.ts";

let notices: { writeSync(bytes: Uint8Array): number } = Deno.stderr;

/** Sends notices to stdout, for a launcher that discards the stderr of a crashing runtime. */
export function sendNoticesToStdout(): void {
  notices = Deno.stdout;
}

/** Whether this process's stderr is discarded, so that a child's must go to stdout. */
export function noticesAreOnStdout(): boolean {
  return notices === Deno.stdout;
}

/** Prints one line of a command's result. Pass text from commits or journals through `printable`. */
export function print(line: string): void {
  writeAll(Deno.stdout, `${line}\n`);
}

/** Prints a command's result as JSON. */
export function printJson(value: unknown): void {
  print(toJson(value, 2));
}

/** JSON in which no character can drive a terminal. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Writes text to stderr as it is: a prompt, progress, or a reply that an agent reads there. */
export function printToStderr(text: string): void {
  writeAll(notices, text);
}

/** Tells the user something, in one line under the program's name, with the next step below. */
export function say(message: string, hint?: string): void {
  const line = (text: string): string => `${printable(redact(text))}\n`;
  printToStderr(`byline: ${line(message)}${hint ? `hint: ${line(hint)}` : ""}`);
}

/** Text that stays on one line and cannot drive a terminal: control characters are spelled out. */
export function printable(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

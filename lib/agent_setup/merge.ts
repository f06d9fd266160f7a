// Adding byline's part to an agent's file, and taking it out again, as text.
import type { ConfigFile } from "../adapters/adapter.ts";
import { SCRIPT_MARK } from "../adapters/dialect.ts";
import { UserError } from "../base/errors.ts";
import { addToJson, removeFromJson } from "./json_settings.ts";
import type { Merged, Receipt } from "./ownership.ts";
import { addToToml, removeFromToml } from "./toml_settings.ts";

/**
 * A file with byline's part in it. `text` is undefined when there is no file yet.
 *
 * @throws {UserError} when the file cannot be understood, or is another's script
 */
export function withByline(file: ConfigFile, text: string | undefined): Merged {
  if (file.format !== "script") {
    const merged = file.format === "json"
      ? addToJson(file, text ?? "")
      : addToToml(file, text ?? "");
    return text === undefined ? { ...merged, receipt: {} } : merged;
  }
  if (text === undefined || text.includes(SCRIPT_MARK)) return { text: file.text, receipt: {} };
  const call = file.executable && file.text.trim().split("\n").at(-1);
  throw new UserError(
    "it is a script that byline did not write",
    call ? `have it pass its input to: ${call}` : "move it out of the way",
  );
}

/** A file without byline's part, or undefined when the whole file should go. */
export function withoutByline(
  file: ConfigFile,
  text: string,
  receipt?: Receipt,
): string | undefined {
  if (!text.includes("byline") && !text.includes(" --scope ")) return text;
  if (file.format === "json") return removeFromJson(file, text, receipt);
  if (file.format === "toml") return removeFromToml(file, text, receipt);
  return text.includes(SCRIPT_MARK) ? undefined : text;
}

/**
 * A file's text with its BOM, so that writing it back changes no byte.
 *
 * @throws {UserError} when it is not UTF-8
 */
export function exactText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UserError("it is not UTF-8 text", "save it as UTF-8 and try again");
  }
}

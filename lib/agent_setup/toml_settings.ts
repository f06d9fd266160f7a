import { parse, stringify, TomlError } from "smol-toml";
import type { ConfigFile } from "../adapters/adapter.ts";
import { UserError } from "../base/errors.ts";
import { lineEnding } from "./json_text.ts";
import { isOwnServer, type Merged, type Receipt } from "./ownership.ts";

type TomlFile = Extract<ConfigFile, { format: "toml" }>;

/** A TOML file with byline's table at its end. */
export function addToToml(file: TomlFile, original: string): Merged {
  const receipt = original === "" ? { blank: original } : {};
  const found = tableIn(file, original);
  const rest = removeFromToml(file, original, undefined) ?? "";
  const isCurrent = (found as { command?: string })?.command === file.value.command;
  if (found && (isCurrent || rest === original)) return { text: original, receipt };
  const table = `${rest && "\n"}[${file.at.join(".")}]\n${stringify(file.value).trim()}\n`;
  const text = rest + table.replaceAll("\n", lineEnding(rest));
  try {
    tableIn(file, text);
  } catch {
    throw new UserError(`'${file.at[0]}' is not written as a table that can be added to`);
  }
  return { text, receipt };
}

/** A TOML file without byline's table, or undefined when nothing else was in it. */
export function removeFromToml(
  file: TomlFile,
  original: string,
  receipt: Receipt | undefined,
): string | undefined {
  if (!isOwnServer(tableIn(file, original), file.value)) return original;
  const table = new RegExp(
    `(?:^|\\r?\\n)\\[${file.at.join("\\.")}\\]\\r?\\n(?:\\w+ = [^\\n]*(?:\\n|$))+`,
  ).exec(original);
  if (!table) return original;
  const before = original.slice(0, table.index);
  const after = original.slice(table.index + table[0].length);
  const text = before + (/[^\n]$/.test(before) && after ? lineEnding(original) : "") + after;
  // A table that was laid out anew, as with a list over several lines, is no longer ours to cut.
  try {
    if (tableIn(file, text)) return original;
  } catch {
    return original;
  }
  return text || receipt?.blank;
}

function tableIn({ at }: TomlFile, text: string): unknown {
  try {
    const top: unknown = parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
    return at.reduce((table, key) => (table as Record<string, unknown>)?.[key], top);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n", 1)[0]!.replace(/^Invalid TOML document: /, "");
    throw new UserError(`${cause} on line ${error.line}`);
  }
}

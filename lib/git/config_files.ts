// Git's configuration read straight from its files, for a decision that cannot afford a process.
// Tests hold the parser to git's own answers.
import { readText, stat } from "../base/files.ts";
import { expandHome } from "../base/home.ts";
import { dirname, resolve } from "../base/paths.ts";
import type { Repository } from "./repository.ts";

/** A key, with its section and name in lower case, and its value. */
export type ConfigValue = [key: string, value: string];

const MAX_INCLUDE_DEPTH = 10;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };
const ITEM =
  /\[([\w.-]+)(?:\s+"((?:[^"\\\n]|\\.)*)")?\]|([a-z][a-z\d-]*)[ \t]*(?:=((?:"(?:[^"\\\n]|\\[^])*"|\\[^]|[^\n"#;\\])*))?|[#;].*/gi;

/** The file of git's system scope. */
export function systemConfigFile(): string {
  return Deno.env.get("GIT_CONFIG_SYSTEM") || "/etc/gitconfig";
}

/** The files that git reads for a repository, weakest first, each with its scope. */
export function configFiles(repository: Repository | undefined): [scope: string, path: string][] {
  const home = Deno.env.get("HOME");
  const xdg = Deno.env.get("XDG_CONFIG_HOME") || `${home}/.config`;
  const global = Deno.env.get("GIT_CONFIG_GLOBAL");
  const globals = global === undefined ? [`${xdg}/git/config`, `${home}/.gitconfig`] : [global];
  const files: [string, string][] = [["system", systemConfigFile()]];
  for (const path of globals) files.push(["global", path]);
  if (!repository) return files;
  const { commonDir, gitDir } = repository;
  return [...files, ["local", `${commonDir}/config`], ["worktree", `${gitDir}/config.worktree`]];
}

/** Every value in a repository's files, weakest first. Each `includeIf` counts as true. */
export function readConfigFiles(repository: Repository | undefined): ConfigValue[] {
  return configFiles(repository).flatMap(([, path]) => readConfigFile(path));
}

/** The values in the text of one config file. */
export function parseConfig(text: string): ConfigValue[] {
  const values: ConfigValue[] = [];
  let prefix = "";
  for (const [, section, sub, name, value] of text.replaceAll("\r\n", "\n").matchAll(ITEM)) {
    if (section) {
      prefix = section.toLowerCase() + (sub === undefined ? "" : `.${sub.replace(/\\(.)/g, "$1")}`);
    } else if (name) {
      values.push([`${prefix}.${name.toLowerCase()}`, unquote(value ?? "true")]);
    }
  }
  return values;
}

/** A boolean in any of git's spellings, or undefined when it is none. */
export function parseBoolean(value: string): boolean | undefined {
  if (/^(true|yes|on|[1-9]\d*)$/i.test(value)) return true;
  return /^(false|no|off|0|)$/i.test(value) ? false : undefined;
}

/** The value in effect for a key. */
export function lastValue(values: ConfigValue[], key: string): string | undefined {
  return values.findLast(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

/** The values in one config file and those that it includes. */
export function readConfigFile(path: string, depth = 0): ConfigValue[] {
  if (depth > MAX_INCLUDE_DEPTH) return [];
  return parseConfig(textOf(path)).flatMap(([key, value]) => {
    if (!/^include(if\..*)?\.path$/.test(key)) return [[key, value]];
    return readConfigFile(resolve(dirname(path), expandHome(value)), depth + 1);
  });
}

function textOf(path: string): string {
  try {
    return stat(path)?.isFile ? readText(path)! : "";
  } catch {
    // Git, too, passes over a file that it may not read.
    return "";
  }
}

function unquote(value: string): string {
  return value.trim().replace(/\\([^])|"/g, (_, char = "") => ESCAPES[char] ?? char);
}

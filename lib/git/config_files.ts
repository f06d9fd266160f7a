// Git's configuration read straight from its files, for a decision that cannot afford a process.
// Tests hold the parser to git's own answers.
import { readText, stat } from "../base/files.ts";
import { expandHome } from "../base/home.ts";
import { dirname, resolve } from "../base/paths.ts";
import { Config, type ConfigValue } from "./config_values.ts";
import type { Repository } from "./repository.ts";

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

/** The configuration in a repository's files. Each `includeIf` counts as true. */
export function readConfigFiles(repository: Repository | undefined): Config {
  return configFiles(repository)
    .reduce((config, [scope, path]) => config.with(readConfigFile(path), scope), new Config([]));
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

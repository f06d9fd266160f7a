// Works out, from the config and the files alone, how one git would come to call byline.
import { readText, stat } from "../base/files.ts";
import { dirname, resolve } from "../base/paths.ts";
import { type Config, type ConfigEntry, parseBoolean } from "../git/config_values.ts";
import type { Repository } from "../git/repository.ts";
import { CONFIG_HOOKS_GIT, isAtLeast } from "../git/version.ts";
import { hooksFolder } from "../hook/chain.ts";
import { FOLDERS, WORKING_HOOKS } from "../hook/names.ts";
import { installations } from "../install/manifest.ts";

/** The files in which hook managers keep their commands, relative to a repository's root. */
export const MANAGER_FILES = {
  lefthook: ["", ".", ".config/"].flatMap((start) =>
    ["yml", "yaml", "toml", "json", "jsonc"].map((type) => `${start}lefthook.${type}`)
  ),
  "pre-commit": [".pre-commit-config.yaml"],
};

/** How git comes to call byline. */
export interface Route {
  config: Config;
  repository?: Repository;
  /** `scripts` means that the repository's own hooks call it. Undefined when nothing does. */
  through?: "hooks path" | "config hooks" | "scripts";
  /** The installation that is called, where that is known. */
  prefix?: string;
  /** The hooks in which byline has work and is not called. */
  missing: string[];
  /** The setting that has switched one of them off. */
  disabledBy?: ConfigEntry;
  /** Whether byline is still called once a repository sets a hooks path of its own. */
  holds: boolean;
  /** The strongest hooks path that is not byline's. */
  shadowed?: ConfigEntry;
  /** Where the hooks are that git would run without byline. */
  ownFolder?: string;
}

/** The route for a git of this version that reads this config. */
export function findRoute(version: string, config: Config, repository?: Repository): Route {
  const paths = config.all("core.hooksPath");
  const inEffect = paths.at(-1);
  const prefix = inEffect && prefixOf(inEffect, config);
  const shadowed = [...config.all("byline.previousHooksPath"), ...paths]
    .findLast((entry) => !prefixOf(entry, config));
  const ownFolder = repository && folderOf(shadowed, repository);
  const known = { config, repository, shadowed, ownFolder };

  const hasConfigHooks = isAtLeast(version, CONFIG_HOOKS_GIT);
  const registered = WORKING_HOOKS.filter((name) =>
    hasConfigHooks && config.get(`hook.byline-${name}.event`) === name
  );
  if (prefix) {
    const holds = inEffect.scope === "command" || registered.length > 0;
    return { ...known, through: "hooks path", prefix, missing: [], holds };
  }
  if (registered.length > 0) {
    const switches = (name: string): ConfigEntry[] =>
      [name, `byline-${name}`].flatMap((key) => config.all(`hook.${key}.enabled`).slice(-1))
        .filter(({ value }) => parseBoolean(value) === false);
    return {
      ...known,
      through: "config hooks",
      prefix: installations(config).at(-1)?.prefix,
      missing: WORKING_HOOKS.filter((name) => !registered.includes(name) || switches(name)[0]),
      disabledBy: WORKING_HOOKS.flatMap(switches)[0],
      holds: true,
    };
  }
  const calls = WORKING_HOOKS.map((name) => ownFolder && callIn(repository, ownFolder, name));
  const first = calls.find((call) => call);
  return {
    ...known,
    ...first && { through: "scripts", prefix: first.prefix },
    missing: WORKING_HOOKS.filter((_, i) => !calls[i]),
    holds: false,
  };
}

/** The text of a hook that git would run: nothing when it is missing or not executable. */
export function hookText(folder: string, name: string): string {
  // Deno 2 refuses even to look below `/dev/null`.
  const file = stat(folder)?.isDirectory ? stat(`${folder}/${name}`) : undefined;
  return file?.isFile && file.mode! & 0o111 ? readText(`${folder}/${name}`)! : "";
}

/** The installation whose hooks folder a setting names. A pin may name one that the config does not. */
function prefixOf({ value }: ConfigEntry, config: Config): string | undefined {
  const named = installations(config).find(({ prefix }) => value === `${prefix}/${FOLDERS.chain}`);
  if (named) return named.prefix;
  const folder = hooksFolder(value)!;
  const parent = dirname(folder);
  return folder === `${parent}/${FOLDERS.chain}`
    ? stat(`${parent}/${FOLDERS.beside}`) && parent
    : undefined;
}

function folderOf(setting: ConfigEntry | undefined, { root, commonDir }: Repository): string {
  if (!setting) return `${commonDir}/hooks`;
  const { value } = setting;
  return resolve(root, value === "" || value.startsWith("~") ? hooksFolder(value)! : value);
}

/** The call to byline in a repository's hook, or in what a hook manager has it run. */
function callIn(
  { root }: Repository,
  folder: string,
  name: string,
): { prefix?: string } | undefined {
  const hook = hookText(folder, name);
  const behind = Object.entries(MANAGER_FILES)
    .flatMap(([manager, files]) => hook.includes(manager) ? files.map((f) => `${root}/${f}`) : []);
  // husky's stubs are in `.husky/_`, and run the script of the same name above them.
  if (hook && folder.endsWith("/_")) behind.push(`${dirname(folder)}/${name}`);
  const text = [hook, ...behind.map(readText)].join("\n").replace(/^[ \t]*#.*/gm, "");
  const launcher = `/(?:${FOLDERS.beside}|${FOLDERS.block})/${name}\\b`;
  const [found, quoted, bare] = new RegExp(
    `['"](/[^'"\\n]*?)${launcher}|(?<=\\s|^)(/\\S*?)${launcher}|byline['"]? hook ${name}\\b`,
  ).exec(text) ?? [];
  return found ? { prefix: quoted ?? bare } : undefined;
}

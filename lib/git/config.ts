import { readText, stat } from "../base/files.ts";
import { configFiles, parseConfig } from "./config_files.ts";
import { Config, type ConfigEntry, listedKey } from "./config_values.ts";
import type { Repository } from "./repository.ts";
import { git, type GitOptions } from "./run.ts";

/** Reads the configuration afresh. */
export async function readConfig(options?: GitOptions): Promise<Config> {
  const fields = await git(["config", "--list", "--show-scope", "-z"], options).lines("\0");
  const entries: ConfigEntry[] = [];
  for (let i = 0; i + 1 < fields.length; i += 2) {
    const [key = "", ...value] = fields[i + 1]!.split("\n");
    // A key with no `=` is a boolean that is on.
    entries.push({ scope: fields[i]!, key, value: value.length ? value.join("\n") : "true" });
  }
  return new Config(entries);
}

const configs = new Map<string | undefined, Promise<Config>>();

/** The configuration of the current repository, or the one at `cwd`, read once per process. */
export function gitConfig(cwd?: string): Promise<Config> {
  if (!configs.has(cwd)) configs.set(cwd, readConfig({ cwd }));
  return configs.get(cwd)!;
}

/** Past this size, git reads a config file faster than a cold runtime does. */
const QUICK_BYTES = 16_384;

/**
 * Spares a hook its `git config` process, a tenth of its time, where the files plainly say it all:
 * git reads the files that we expect, and none includes another or is overridden by `git -c`.
 */
export function preloadConfig(repository: Repository): void {
  const env = Deno.env;
  if (env.get("GIT_CONFIG_PARAMETERS") || env.has("GIT_CONFIG_NOSYSTEM") || env.has("GIT_CONFIG")) {
    return;
  }
  const entries: ConfigEntry[] = [];
  try {
    for (const [scope, path] of configFiles(repository)) {
      const size = stat(path)?.size;
      if (!size) continue;
      if (size > QUICK_BYTES || scope === "worktree") return;
      for (const [key, value] of parseConfig(readText(path)!)) entries.push({ scope, key, value });
    }
  } catch {
    return;
  }
  for (let i = 0; i < Number(env.get("GIT_CONFIG_COUNT")); i++) {
    entries.push({
      scope: "command",
      key: listedKey(env.get(`GIT_CONFIG_KEY_${i}`) ?? ""),
      value: env.get(`GIT_CONFIG_VALUE_${i}`) ?? "",
    });
  }
  // Where another build of git keeps its system file is its own secret.
  const isSystemGit = env.has("GIT_CONFIG_SYSTEM") ||
    /^\/usr\/lib(exec)?\//.test(env.get("GIT_EXEC_PATH") ?? "");
  if (isSystemGit && !entries.some(({ key }) => key.startsWith("include"))) {
    configs.set(undefined, Promise.resolve(new Config(entries)));
  }
}

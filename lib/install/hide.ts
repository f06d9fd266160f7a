// Runs one command under a git config from which byline's hooks path is missing.
import { UserError } from "../base/errors.ts";

import type { ConfigEntry } from "../git/config_values.ts";
import { readConfig } from "../git/config.ts";
import { git } from "../git/run.ts";
import { gitVersion, isAtLeast } from "../git/version.ts";
import { FOLDERS } from "../hook/names.ts";
import { withScratchFolder } from "../session/scratch.ts";
import { installations } from "./manifest.ts";
import { earlierHooksPath, valueIn } from "./wiring.ts";

/** Runs a command that sees git as it would be with no hooks path of byline's. Gives its exit code. */
export async function runHidden([program = "", ...args]: string[]): Promise<number> {
  const config = await readConfig();
  const ours = installations(config).map(({ prefix }) => `${prefix}/${FOLDERS.chain}`);
  const env = withoutPin(ours);
  const copies: { scope: string; before: ConfigEntry[] }[] = [];
  return await withScratchFolder({}, async (folder) => {
    for (const scope of ["system", "global"] as const) {
      if (!ours.includes(valueIn(config, scope, "core.hooksPath") ?? "")) continue;
      if (!isAtLeast(await gitVersion(), "2.32")) {
        if (scope === "system") env.GIT_CONFIG_NOSYSTEM = "1";
        else throw new UserError("git 2.31 cannot hide a global setting", "upgrade git");
        continue;
      }
      // Git has already put what the includes hold into this list.
      const before = config.entries.filter((entry) =>
        entry.scope === scope && !/^(core\.hookspath$|include\.|includeif\.)/.test(entry.key)
      );
      const earlier = earlierHooksPath(config, scope);
      if (earlier !== undefined) before.push({ scope, key: "core.hookspath", value: earlier });
      const file = env[`GIT_CONFIG_${scope.toUpperCase()}`] = `${folder}/${scope}`;
      copies.push({ scope, before });
      Deno.writeTextFileSync(file, before.map(asConfigText).join(""));
    }
    const { code } = await start(program, args, env).status;
    const after = await readConfig({ env });
    for (const { scope, before } of copies) {
      await keepChanges(scope, before, after.entries.filter((entry) => entry.scope === scope));
    }
    return code;
  });
}

function start(program: string, args: string[], env: Record<string, string>): Deno.ChildProcess {
  try {
    return new Deno.Command(program, { args, env }).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new UserError(`cannot run '${program}': no such command`, "install it, or give its path");
  }
}

/** The variables that turn the pin of `env.sh` into a key that means nothing. */
function withoutPin(ours: string[]): Record<string, string> {
  const env: Record<string, string> = {};
  for (let i = 0; i < Number(Deno.env.get("GIT_CONFIG_COUNT")); i++) {
    if (ours.includes(Deno.env.get(`GIT_CONFIG_VALUE_${i}`) ?? "")) {
      env[`GIT_CONFIG_KEY_${i}`] = "byline.hiddenPin";
    }
  }
  return env;
}

function asConfigText({ key, value }: ConfigEntry): string {
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key)!;
  const quote = (text: string): string =>
    `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return `[${section}${subsection === undefined ? "" : ` ${quote(subsection)}`}]\n${name} = ${
    quote(value)
  }\n`;
}

/** Repeats in the real config what the command set in the copy, as `git lfs install` does. */
async function keepChanges(
  scope: string,
  before: ConfigEntry[],
  after: ConfigEntry[],
): Promise<void> {
  const valuesOf = (entries: ConfigEntry[], key: string): string[] =>
    entries.filter((entry) => entry.key === key).map(({ value }) => value);
  for (const key of new Set([...before, ...after].map(({ key }) => key))) {
    const values = valuesOf(after, key);
    if (key === "core.hookspath" || `${values}` === `${valuesOf(before, key)}`) continue;
    await git(["config", `--${scope}`, "--unset-all", key]).result();
    for (const value of values) await git(["config", `--${scope}`, "--add", key, value]).text();
  }
}

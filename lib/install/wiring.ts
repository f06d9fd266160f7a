// byline's entries in one scope of git's config, written through git itself.
import { shellQuote } from "../base/text.ts";
import { readConfig } from "../git/config.ts";
import type { Config } from "../git/config_values.ts";
import { git } from "../git/run.ts";
import { FOLDERS, WORKING_HOOKS } from "../hook/names.ts";
import { configScope, type Manifest, type Scope, type Wire } from "./manifest.ts";

// A reftable has one lock for all refs, and git holds it while a launcher runs. On a busy machine
// that outlasts the 100 ms that other commits wait. The odd value tells this entry from a user's.
const [LOCK_KEY, LOCK_MS] = ["reftable.lockTimeout", "4999"];

/** The value of a key in one scope. */
export function valueIn(config: Config, scope: Scope, key: string): string | undefined {
  return config.all(key).findLast((entry) => entry.scope === configScope(scope))?.value;
}

/** The `core.hooksPath` that a scope had, or has, apart from byline's. */
export function earlierHooksPath(
  config: Config,
  scope: Scope,
  prefix?: string,
): string | undefined {
  const current = valueIn(config, scope, "core.hooksPath");
  const isOurs = [prefix, valueIn(config, scope, "byline.prefix")]
    .some((known) => known && current === `${known}/${FOLDERS.chain}`);
  return isOurs ? valueIn(config, scope, "byline.previousHooksPath") : current;
}

/** Points git at the installation under `prefix`. */
export async function wire(
  prefix: string,
  { scope, wiring }: Wire,
  launcher: Manifest["launcher"],
): Promise<void> {
  const editor = new ScopeEditor(await readConfig(), scope);
  const earlier = earlierHooksPath(editor.config, scope, prefix);
  if (wiring === "hooks-path" && scope !== "repo") {
    await editor.set("byline.previousHooksPath", earlier);
    await editor.set("core.hooksPath", `${prefix}/${FOLDERS.chain}`);
    if (valueIn(editor.config, scope, LOCK_KEY) === undefined) await editor.set(LOCK_KEY, LOCK_MS);
  } else await editor.restoreHooksPath(earlier);
  await editor.set("byline.prefix", prefix);
  // With a hooks path, these are the backstop for when it is displaced. A git before 2.54 ignores them.
  const registered = wiring === "config" || scope !== "repo";
  await editor.setConfigHooks((name) => {
    if (!registered) return undefined;
    const file = shellQuote(`${prefix}/${FOLDERS.beside}/${name}`);
    // Git stops when a hook's command is missing. It appends the arguments, here to the colon.
    return launcher === "sh" ? `test ! -r ${file} || . ${file}; :` : file;
  });
}

/** Takes byline's entries out of a scope, and puts back the hooks path that was there. */
export async function unwire(scope: Scope, prefix: string): Promise<void> {
  const editor = new ScopeEditor(await readConfig(), scope);
  await editor.restoreHooksPath(earlierHooksPath(editor.config, scope, prefix));
  await editor.setConfigHooks(() => undefined);
  await editor.set("byline.prefix", undefined);
}

class ScopeEditor {
  constructor(readonly config: Config, private scope: Scope) {}

  /** Gives a key one value, or none; a key that is already right is not written. */
  async set(key: string, value: string | undefined): Promise<void> {
    if (valueIn(this.config, this.scope, key) === value) return;
    const change = value === undefined ? ["--unset-all", key] : ["--replace-all", key, value];
    await git(["config", `--${configScope(this.scope)}`, ...change]).text();
  }

  async restoreHooksPath(earlier: string | undefined): Promise<void> {
    await this.set("core.hooksPath", earlier);
    await this.set("byline.previousHooksPath", undefined);
    if (valueIn(this.config, this.scope, LOCK_KEY) === LOCK_MS) await this.set(LOCK_KEY, undefined);
  }

  async setConfigHooks(commandOf: (name: string) => string | undefined): Promise<void> {
    for (const name of WORKING_HOOKS) {
      const command = commandOf(name);
      // Git refuses to run while an event has no command.
      if (command === undefined) await this.set(`hook.byline-${name}.event`, undefined);
      await this.set(`hook.byline-${name}.command`, command);
      if (command !== undefined) await this.set(`hook.byline-${name}.event`, name);
    }
  }
}

// Whether byline's git hooks run in an agent's shell, and turning them back on.
import { adapterNamed } from "../adapters/all.ts";
import { shellQuote } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { Arguments, PUSH_SYNTAX } from "../git/options.ts";
import { CONFIG_HOOKS_GIT, gitVersion, isAtLeast } from "../git/version.ts";
import { FOLDERS } from "../hook/names.ts";
import type { Decision } from "../session/activity.ts";
import type { GitCall } from "../shell/command.ts";
import type { AgentCall } from "./call.ts";

/** Whether git would call byline's `pre-push` for this command. */
export async function runsPrePush(push: GitCall, hooksOff: boolean): Promise<boolean> {
  return new Arguments(push.args, PUSH_SYNTAX).flag("verify") !== false &&
    !push.config.some(([key]) => /^(core\.hookspath$|hook\.)/i.test(key)) &&
    await runsGitHooks(push.cwd, hooksOff);
}

/** Whether git calls byline in a folder. With `hooksOff` it has no hooks path and no system config. */
export async function runsGitHooks(cwd: string, hooksOff: boolean): Promise<boolean> {
  const config = await gitConfig(cwd);
  const registered = config.all("hook.byline-pre-push.event");
  const inFolder = config.all("byline.prefix").some(({ scope, value: prefix }) =>
    config.get("core.hooksPath") === `${prefix}/${FOLDERS.chain}` ||
    (scope === "local" && registered.length === 0)
  );
  if (inFolder && !hooksOff) return true;
  return registered.some(({ scope }) => !hooksOff || scope !== "system") &&
    isAtLeast(await gitVersion(), CONFIG_HOOKS_GIT);
}

/**
 * A command that first gives git byline's hooks and a session. They chain to the hooks path that
 * they shadow, which here is none, so the repository's own hooks stay off.
 */
export async function withGitHooks(
  { event, repository }: AgentCall,
  { command }: { command: string },
): Promise<Decision | undefined> {
  const prefix = (await gitConfig(repository?.root)).get("byline.prefix");
  if (!prefix) return undefined;
  const setting = `'core.hooksPath=${prefix.replaceAll("'", "'\\''")}/${FOLDERS.chain}'`;
  const variable = adapterNamed(event.agent)?.sessionVariables?.[0];
  const id = variable && event.sessionId ? ` ${variable}=${shellQuote(event.sessionId)}` : "";
  const start = `export GIT_CONFIG_PARAMETERS=${shellQuote(setting)}${id}; `;
  return command.startsWith(start) ? undefined : { kind: "rewrite", command: start + command };
}

// Whether byline's git hooks run in an agent's shell, and turning them back on.
import { adapterNamed } from "../adapters/all.ts";
import { stat } from "../base/files.ts";
import { shellQuote } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { Arguments, PUSH_SYNTAX } from "../git/options.ts";
import type { Decision } from "../session/activity.ts";
import type { GitCall } from "../shell/command.ts";
import type { AgentCall } from "./call.ts";

/** Whether git would call byline's `pre-push` for this command, in a shell that leaves git alone. */
export async function runsPrePush({ args, cwd, config: given }: GitCall): Promise<boolean> {
  if (new Arguments(args, PUSH_SYNTAX).flag("verify") === false) return false;
  if (given.some(([key]) => /^(core\.hookspath$|hook\.)/i.test(key))) return false;
  const config = await gitConfig(cwd);
  const folder = config.get("core.hooksPath");
  return config.entries.some(({ key }) => key.startsWith("hook.byline")) ||
    Boolean(folder?.startsWith("/") && stat(`${folder}/../bin/byline`));
}

/** A command that first gives git the hooks that it has outside the agent's shell, and a session. */
export async function withGitHooks(
  { event, repository }: AgentCall,
  { command }: { command: string },
): Promise<Decision | undefined> {
  const folder = (await gitConfig(repository?.root)).get("core.hooksPath");
  if (!folder) return undefined;
  const setting = `'core.hooksPath=${folder.replaceAll("'", "'\\''")}'`;
  const variable = adapterNamed(event.agent)?.sessionVariables?.[0];
  const id = variable && event.sessionId ? ` ${variable}=${shellQuote(event.sessionId)}` : "";
  const prefix = `export GIT_CONFIG_PARAMETERS=${shellQuote(setting)}${id}; `;
  return command.startsWith(prefix) ? undefined : { kind: "rewrite", command: prefix + command };
}

// The answer before a tool runs.
import { failOpen } from "../journal/warn.ts";
import { pause } from "../pause/pause.ts";
import type { Decision } from "../session/activity.ts";
import type { GitCall } from "../shell/command.ts";
import { gitCommandsIn } from "../shell/read.ts";
import { type AgentCall, shellCommands } from "./call.ts";
import { bearable } from "./reply.ts";

/** The decision on a tool call, and the git commands that it would run. */
export async function beforeTool(
  call: AgentCall,
): Promise<{ decision?: Decision; gitCalls: GitCall[] }> {
  const { event, session, protocol, options } = call;
  const paused = await failOpen(call, "judge the tool call", () => pause(event, session?.id));
  let decision = bearable(call, paused);
  if (decision?.kind === "deny") return { decision, gitCalls: [] };

  const commands = shellCommands(event);
  const gitCalls = (await Promise.all(commands.map((c) => gitCommandsIn(c.command, c.cwd)))).flat();
  if (protocol.gitHooksOff && options.includes("--restore-git-hooks") && commands[0]) {
    const { withGitHooks } = await import("./git_hooks.ts");
    decision ??= await failOpen(
      call,
      "restore git's hooks",
      () => withGitHooks(call, commands[0]!),
    );
  }
  if (gitCalls.some(({ command }) => command === "push")) {
    const { beforePushes } = await import("./push.ts");
    const hooksOff = !!protocol.gitHooksOff && decision?.kind !== "rewrite";
    decision = await failOpen(call, "check the push", () =>
      beforePushes(call, gitCalls, hooksOff)) ??
      decision;
  }
  return { decision, gitCalls };
}

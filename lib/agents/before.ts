// The answer before a tool runs.
import { failOpen } from "../journal/warn.ts";
import { pause } from "../pause/pause.ts";
import type { Decision } from "../session/activity.ts";
import { isForeseeable } from "../shell/may_write.ts";
import { gitCommandsIn } from "../shell/read.ts";
import { type AgentCall, mayCommit, shellCommands } from "./call.ts";
import { shellWrites } from "./journal.ts";
import type { PushCheck } from "./push.ts";
import { bearable } from "./reply.ts";
import { updateState } from "./state.ts";
import { openCommand } from "./window.ts";

/** A little under the timeout that a hook is installed with: after that the tool would run. */
const PATIENCE_SECONDS = 840;

/** Decides on a tool call, and if it may run, starts watching for its commits under `key`. */
export async function beforeTool(call: AgentCall, key: string): Promise<Decision | undefined> {
  const { event, session, protocol, options } = call;
  const judge = (): Promise<Decision | undefined> =>
    pause(event, session?.id, protocol.patienceSeconds ?? PATIENCE_SECONDS);
  let decision = bearable(call, await failOpen(call, "judge the tool call", judge));
  if (decision?.kind === "deny" || !mayCommit(event)) return decision;

  const commands = shellCommands(event);
  if (protocol.gitHooksOff && options.includes("--restore-git-hooks") && commands[0]) {
    const { withGitHooks } = await import("./git_hooks.ts");
    decision ??= await failOpen(
      call,
      "restore git's hooks",
      () => withGitHooks(call, commands[0]!),
    );
  }
  const gitCalls = (await Promise.all(commands.map((c) => gitCommandsIn(c.command, c.cwd)))).flat();
  let check: PushCheck | undefined;
  if (gitCalls.some(({ command }) => command === "push")) {
    const { beforePushes } = await import("./push.ts");
    const hooksOff = !!protocol.gitHooksOff && decision?.kind !== "rewrite";
    check = await failOpen(call, "check the push", () => beforePushes(call, gitCalls, hooksOff));
  }
  if (check?.denial) return check.denial;

  const folders = [...new Set([...commands, ...gitCalls].map(({ cwd }) => cwd))];
  const known = commands.every(({ command }) => isForeseeable(command));
  const writes = known ? await shellWrites(event) : undefined;
  const command = { key, time: Date.now(), cwd: event.cwd, folders, writes, pushes: check?.late };
  const watch = (): Promise<void> => updateState(call, (state) => openCommand(state, command));
  if (session) await failOpen(call, "watch for commits", watch);
  return decision;
}

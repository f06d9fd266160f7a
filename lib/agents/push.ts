// Stands in for git's `pre-push`, from the agent's own hook on a `git push` command.
import { repositoryAt } from "../git/repository.ts";
import { guardPushCommand } from "../guard/agent_hook.ts";
import { record } from "../journal/append.ts";
import { loadPolicy } from "../policy/load.ts";
import { captureBeforePush } from "../push/before_command.ts";
import type { Decision } from "../session/activity.ts";
import { type GitCall, isKnown } from "../shell/command.ts";
import type { AgentCall } from "./call.ts";
import { runsPrePush } from "./git_hooks.ts";
import { contextOf } from "./journal.ts";

/** The git commands that change what a later push would send. */
const MOVES_REFS = /^(commit|merge|rebase|cherry-pick|revert|am|pull|reset|checkout|switch|tag)$/;

/** A denial, or else the folders whose pushes can be captured only once the command has run. */
export interface PushCheck {
  denial?: Decision;
  late?: string[];
}

/**
 * Guards each push in a command line, then captures those that git's hooks will not see. `hooksOff`
 * says that the agent's shell has switched them off.
 */
export async function beforePushes(
  call: AgentCall,
  gitCalls: GitCall[],
  hooksOff: boolean,
): Promise<PushCheck> {
  const id = call.session?.id;
  const now: GitCall[] = [];
  const late = new Set<string>();
  for (const [at, push] of gitCalls.entries()) {
    if (push.command !== "push") continue;
    const blind = blindSpot(push, gitCalls.slice(0, at));
    const isSeen = await runsPrePush(push, hooksOff);
    // The same line may yet mend what is wrong now, and `pre-push` judges what it really sends.
    if (blind && isSeen) continue;
    const denial = blind
      ? await refuseBlind(blind, push.cwd, id)
      : await guardPushCommand(push.args, push.cwd, id);
    if (denial) return { denial };
    if (blind) late.add(push.cwd);
    else if (!isSeen) now.push(push);
  }
  for (const { args, cwd } of now) if (!late.has(cwd)) await captureBeforePush(args, cwd, call);
  if (id && late.size > 0) {
    const reason = "git's hooks are off, so only the branches of a push are captured, after it";
    await record(id, { event: "gap", reason, ...contextOf(call) });
  }
  return { late: [...late] };
}

/** Why it cannot be told yet what a push will send. */
function blindSpot({ args }: GitCall, earlier: GitCall[]): string | undefined {
  const mover = earlier.find(({ command }) => MOVES_REFS.test(command));
  if (mover) return `'git ${mover.command}' comes before it in the same command`;
  return args.every(isKnown) ? undefined : "its arguments depend on the shell";
}

/** Where a policy is enforced, a push that nothing can check does not run. */
async function refuseBlind(why: string, cwd: string, id?: string): Promise<Decision | undefined> {
  const { exists, layers } = await loadPolicy(repositoryAt(cwd), id);
  // With no organisation's policy, the first layer is only byline's own denials.
  if (!exists || !layers.some(({ mode, origin }) => mode === "enforce" && origin !== "default")) {
    return;
  }
  const reason =
    `byline: cannot check this push before it runs: ${why}, and git's hooks are off\n` +
    "hint: run 'git push' as a command of its own, with its arguments written out";
  return { kind: "deny", reason };
}

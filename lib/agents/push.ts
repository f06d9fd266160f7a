// Stands in for git's `pre-push`, from the agent's own hook on a `git push` command.
import { repositoryAt } from "../git/repository.ts";
import { record } from "../journal/append.ts";
import { guardPushCommand } from "../policy/guard_agent.ts";
import { loadPolicy } from "../policy/load.ts";
import { captureBeforePush } from "../push/before_command.ts";
import type { Decision } from "../session/activity.ts";
import { type GitCall, isKnown } from "../shell/command.ts";
import type { AgentCall } from "./call.ts";
import { runsPrePush } from "./git_hooks.ts";
import { contextOf } from "./journal.ts";

/** The git commands that change what a later push would send. */
const MOVES_REFS = /^(commit|merge|rebase|cherry-pick|revert|am|pull|reset|checkout|switch|tag)$/;

/**
 * Guards each push in a command line, then captures those that git's hooks will not see. `hooksOff`
 * says that the agent's shell has switched them off.
 */
export async function beforePushes(
  call: AgentCall,
  gitCalls: GitCall[],
  hooksOff: boolean,
): Promise<Decision | undefined> {
  const id = call.session?.id;
  const unseen: (GitCall & { blind?: string })[] = [];
  for (const [at, push] of gitCalls.entries()) {
    const repository = push.command === "push" && repositoryAt(push.cwd);
    if (!repository) continue;
    const blind = blindSpot(push, gitCalls.slice(0, at));
    const isSeen = !hooksOff && await runsPrePush(push);
    // The same line may yet mend what is wrong now, and `pre-push` judges what it really sends.
    if (blind && isSeen) continue;
    const policy = blind && await loadPolicy(repository, id);
    if (policy && policy.exists && policy.layers.some(({ mode }) => mode === "enforce")) {
      const reason = `byline: cannot check this push before it runs: ${blind}, and git's hooks ` +
        "are off here.\nRun 'git push' as a command of its own, with its arguments written out.";
      return { kind: "deny", reason };
    }
    const denial = await guardPushCommand(push.args, push.cwd, id);
    if (denial) return denial;
    if (!isSeen) unseen.push({ ...push, blind });
  }
  for (const { args, cwd, blind } of unseen) {
    if (args.every(isKnown)) await captureBeforePush(args, cwd, call);
    const reason = `a push may not be captured in full: ${blind}, and git's hooks are off`;
    if (blind && id) {
      await record(id, { event: "gap", reason, ...contextOf(call, repositoryAt(cwd)) });
    }
  }
}

/** Why it cannot be told yet what a push will send. */
function blindSpot({ args }: GitCall, earlier: GitCall[]): string | undefined {
  const mover = earlier.find(({ command }) => MOVES_REFS.test(command));
  if (mover) return `'git ${mover.command}' comes before it in the same command`;
  return args.every(isKnown) ? undefined : "its arguments depend on the shell";
}

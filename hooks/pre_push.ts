// The order is guard, re-tag, capture, so that what is refused never reaches the artifacts.
import { withBudget } from "../lib/base/budget.ts";
import { callingGit } from "../lib/git/caller.ts";
import { gitConfig } from "../lib/git/config.ts";
import { Arguments, PUSH_SYNTAX } from "../lib/git/options.ts";
import { guardPush } from "../lib/guard/push_hook.ts";
import type { Hook, HookCall } from "../lib/hook/call.ts";
import { failOpen } from "../lib/journal/warn.ts";
import { shareOnPush } from "../lib/links/share.ts";
import { capturePush } from "../lib/push/capture.ts";
import { isDryRun, mayForce } from "../lib/push/command_line.ts";
import { pushBudget } from "../lib/push/settings.ts";
import { type Survey, surveyPush } from "../lib/push/survey.ts";
import { parseUpdates } from "../lib/push/updates.ts";

const hook: Hook = async (call) => {
  const [remote = "", url = remote] = call.args;
  const updates = parseUpdates(call.input);
  if (updates.length === 0) return await shareOnPush(call);
  // Started now, to run beside the config and the guard. A failure is reported where it is awaited.
  const reading = surveyPush({ remote, url, updates });
  reading.catch(() => {});
  const [caller, config] = await Promise.all([callingGit(), gitConfig()]);
  if (await failOpen(call, "guard the push", () => guardPush(call, updates)) === "stop") {
    return "stop";
  }

  const line = caller?.command === "push" ? new Arguments(caller.args, PUSH_SYNTAX) : undefined;
  const dryRun = !!line && isDryRun(line);
  const survey = await failOpen(call, "read the push", async () => {
    return await withBudget(await pushBudget(), "read", () => reading);
  });
  if (survey && await retagged(call, survey, dryRun)) return "stop";
  if (survey && !dryRun) {
    await capturePush({ ...call, mayForce: !line || mayForce(line, remote, config) }, survey);
  }
  await shareOnPush(call);
};

/** Whether commits were rewritten, so that git now holds the wrong ones. */
async function retagged(call: HookCall, survey: Survey, dryRun: boolean): Promise<boolean> {
  const { session } = call;
  if (!session || [...survey.graph.values()].every((c) => c.sessions.length > 0)) return false;
  const { retagPush } = await import("../lib/push/retag.ts");
  const rewrites = await failOpen(
    call,
    "re-tag",
    () => retagPush({ ...call, session }, survey, dryRun),
  );
  if (!rewrites?.length) return false;
  await failOpen(call, "run the repository's post-rewrite hook", async () => {
    const { runRepositoryHook } = await import("../lib/hook/chain.ts");
    const { rewriteLines } = await import("../lib/push/rewrite_refs.ts");
    await runRepositoryHook("post-rewrite", ["rebase"], {
      input: rewriteLines(rewrites),
      outsideHooksPath: true,
    });
  });
  return true;
}

export default hook;

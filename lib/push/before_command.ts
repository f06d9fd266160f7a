// Captures for an agent that turns git's hooks off. Each has its own budget, and never throws.
import { withBudget } from "../base/budget.ts";
import { repositoryAt } from "../git/repository.ts";
import { failOpen, type Reporter } from "../journal/warn.ts";
import { launcherSession, type Session } from "../session/resolve.ts";
import { capturePush } from "./capture.ts";
import { planPush } from "./plan.ts";
import { pushedSince } from "./reflogs.ts";
import { pushBudget } from "./settings.ts";
import { surveyPush } from "./survey.ts";
import type { Push } from "./updates.ts";

/** Captures and journals what `git push <args>` is about to send from `cwd`. */
export function captureBeforePush(args: string[], cwd: string, by: Reporter): Promise<void> {
  return captureFound(cwd, by, async () => {
    const plan = await planPush(args, cwd);
    return plan.dryRun ? [] : [plan];
  });
}

/** Captures and journals the branches pushed from `cwd` since a time, for `git commit && git push`. */
export function captureAfterPush(cwd: string, sinceMs: number, by: Reporter): Promise<void> {
  return captureFound(cwd, by, () => pushedSince(sinceMs, cwd));
}

async function captureFound(cwd: string, by: Reporter, find: () => Promise<Push[]>): Promise<void> {
  await failOpen(by, "capture the push", async () => {
    const repository = repositoryAt(cwd);
    if (!repository) return;
    const surveys = await withBudget(await pushBudget(cwd), "read", async () => {
      return await Promise.all((await find()).map((push) => surveyPush(push, cwd)));
    });
    const launched = (await launcherSession()).session;
    const session: Session | undefined = by.session &&
      (launched?.id === by.session.id ? launched : { id: by.session.id, source: "agent" });
    for (const survey of surveys) {
      await capturePush({ name: by.name, repository, cwd, session, mayForce: true }, survey);
    }
  });
}

import { withBudget } from "../base/budget.ts";
import { numberSetting } from "../session/settings.ts";

/** Runs a commit hook's work within `byline.commit.budget` milliseconds. */
export async function withCommitBudget<T>(phase: string, work: () => Promise<T>): Promise<T> {
  return await withBudget(await numberSetting("commit.budget", 3000), phase, work);
}

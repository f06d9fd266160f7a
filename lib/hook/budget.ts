import { withBudget } from "../base/budget.ts";
import { numberSetting } from "../session/settings.ts";

/** Runs a commit hook's work within `byline.commit.timeout` seconds. */
export async function withCommitBudget<T>(phase: string, work: () => Promise<T>): Promise<T> {
  return await withBudget(await numberSetting("commit.timeout", 3) * 1000, phase, work);
}

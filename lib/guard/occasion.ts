import { LIMITS } from "../base/limits.ts";
import type { Repository } from "../git/repository.ts";
import { record } from "../journal/append.ts";
import { failOpen } from "../journal/warn.ts";
import { enforced, type Finding, type Verdict } from "./finding.ts";

/** What started a run of the guard, and in which session. */
export interface Occasion {
  trigger: "stop" | "push" | "manual";
  sessionId?: string;
}

/** Runs a step that stores something about a run. Its failure leaves the verdict as it is. */
export function storing<T>(
  repository: Repository,
  { sessionId }: Occasion,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const session = sessionId ? { id: sessionId } : undefined;
  return failOpen({ name: "guard", repository, session }, "record the guard's findings", work);
}

/** Writes a run of the guard into the session's journal. */
export async function journal(
  repository: Repository,
  occasion: Occasion,
  verdict: Verdict,
): Promise<void> {
  const { sessionId, trigger } = occasion;
  if (!sessionId) return;
  const open = enforced(verdict.findings);
  const observed = verdict.findings.filter((finding) => finding.observed);
  const event = (findings: Finding[]) => ({
    event: "guard" as const,
    repository: repository.root,
    trigger,
    findings: findings.slice(0, LIMITS.reportedFindings)
      .map(({ kind, path, message }) => ({ kind, path, message })),
    "policy.digest": verdict.digest,
  });
  await storing(repository, occasion, () =>
    record(
      sessionId,
      ...open.length > 0 || observed.length === 0 ? [event(open)] : [],
      ...observed.length > 0 ? [{ ...event(observed), observed: true }] : [],
    ));
}

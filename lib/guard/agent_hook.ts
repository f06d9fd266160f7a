import { makeFolder, remove, replaceFile, stat } from "../base/files.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { readJournal } from "../journal/read.ts";
import { loadPolicy } from "../policy/load.ts";
import type { AgentEvent, Decision } from "../session/activity.ts";
import { stateFolder } from "../session/environment.ts";
import type { Finding } from "./finding.ts";
import { openTasks } from "./tasks.ts";

/**
 * Judges the work when an agent stops, and sends it back once if there are findings. With no policy
 * nobody can make an exception, so it hears only of a secret in its own work, and only once.
 */
export async function guardAtStop(
  event: AgentEvent,
  sessionId?: string,
): Promise<Decision | undefined> {
  const repository = repositoryAt(event.cwd);
  if (!repository || repository.root === repository.gitDir) return undefined;
  // Not every agent says that it was sent back already, so the session remembers.
  const mark = sessionId && `${stateFolder(sessionId)}/sent-back`;
  const again = event.again ?? (!mark || stat(mark) !== undefined);
  if (mark) remove(mark);

  const { guardWork } = await import("./guard.ts");
  const { mentionApprovals, objection } = await import("./wording.ts");
  const started = Date.now();
  const result = await guardWork(repository, { trigger: "stop", sessionId });
  const { exists } = await loadPolicy(repository, sessionId);
  const findings = exists ? result.findings : (await openTasks(repository, result.branch))
    .filter(({ opened }) => Date.parse(opened) >= started).filter(isOwnWork(repository, sessionId));
  const reason = objection({ ...result, findings }, "the work does not pass the guard yet");
  if (!reason) mentionApprovals(result);
  if (!reason || again) return undefined;
  if (mark && event.again === undefined) {
    makeFolder(stateFolder(sessionId));
    replaceFile(mark, "");
  }
  return { kind: "sendBack", reason };
}

/** Whether a finding is in a file that changed after the session's journal began. */
function isOwnWork({ root }: Repository, sessionId?: string): (finding: Finding) => boolean {
  const [first] = sessionId ? readJournal(sessionId) : [];
  const began = first ? Date.parse(first.time) : 0;
  return ({ path }) => (stat(`${root}/${path}`)?.mtime?.getTime() ?? 0) >= began;
}

/** Judges what `git push <args>` would send from `cwd`, before an agent runs it. */
export async function guardPushCommand(
  args: string[],
  cwd: string,
  sessionId?: string,
): Promise<Decision | undefined> {
  const repository = repositoryAt(cwd);
  const policy = await loadPolicy(repository, sessionId);
  if (!repository || !policy.exists) return undefined;
  const { updates, dryRun } = await (await import("../push/plan.ts")).planPush(args, cwd);
  if (dryRun || updates.length === 0) return undefined;

  const { judgePush } = await import("./pushed.ts");
  const { objection } = await import("./wording.ts");
  const verdict = await judgePush(repository, policy, updates, { hook: "agent", sessionId });
  const reason = objection(verdict, "the policy stops this push");
  const advice = "hint: this is judged before the command runs, so push in a command of its own";
  return reason === undefined ? undefined : { kind: "deny", reason: `${reason}\n${advice}` };
}

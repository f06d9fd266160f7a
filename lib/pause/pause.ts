import { printable } from "../base/print.ts";
import { redact } from "../base/redact.ts";
import { record } from "../journal/append.ts";
import { failOpen } from "../journal/warn.ts";
import type { AgentEvent, Decision } from "../session/activity.ts";
import type { Finding } from "./finding.ts";
import { judge, type Verdict } from "./judge.ts";

/** A policy may come from a stranger, and no rule needs more than this to be recognised. */
const RULE_LENGTH = 100;

/**
 * Judges a tool call before it runs, and journals the answer. No objection is no decision.
 * `patience` bounds the seconds spent waiting for a person: an agent whose hook times out runs
 * the tool.
 */
export async function pause(
  event: AgentEvent,
  sessionId: string | undefined,
  patience: number,
): Promise<Decision | undefined> {
  if (event.actions.length === 0) return undefined;
  const verdict = await judge(event, sessionId);
  const { policy, repository } = verdict;
  const reporter = {
    name: "pause",
    session: sessionId ? { id: sessionId } : undefined,
    repository,
  };
  const commands = event.actions.flatMap((action) => action.kind === "shell" ? action.command : []);
  const journal = async (finding?: Finding & { observed?: boolean }): Promise<void> => {
    if (!sessionId) return;
    await failOpen(reporter, "journal a decision", () =>
      record(sessionId, {
        event: "decision",
        decision: finding?.decision ?? "allow",
        rule: finding?.rule,
        reason: finding?.problem,
        observed: finding?.observed || undefined,
        tool: event.tool,
        command: commands.join("\n") || undefined,
        "policy.digest": policy.digest,
        repository: repository?.root,
        agent: event.agent,
        model: event.model,
      }));
  };

  let finding: Finding & { observed?: boolean } | undefined = verdict.findings[0];
  await journal(finding);
  if (finding?.decision === "ask" && !finding.observed && policy.remote) {
    const { askPerson } = await import("./approvals.ts");
    finding = await askPerson(verdict, event, sessionId, Math.min(policy.timeout, patience));
    await journal(finding);
  }
  if (!finding || finding.decision === "allow" || finding.observed) return undefined;
  return { kind: finding.decision, reason: reasonFor(finding, verdict) };
}

/** What the agent is told: the problem, the rule, and what to do next. */
function reasonFor({ problem, rule, next, layer }: Finding, { policy }: Verdict): string {
  const owner = layer && layer.origin !== "default" ? `, in the ${layer.origin}'s policy` : "";
  return [
    `byline: ${problem} (rule ${rule.slice(0, RULE_LENGTH)}${owner})`,
    next && `hint: ${next}`,
    policy.problem &&
    `note: a policy cannot be read, so the others apply: ${policy.problem.message}`,
  ].flatMap((line) => line ? printable(redact(line)) : []).join("\n");
}

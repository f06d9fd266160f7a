import { LIMITS } from "../base/limits.ts";
import { printable, printToStderr, say } from "../base/print.ts";
import { plural } from "../base/text.ts";
import { enforced, type Finding, KINDS, lineOf, type Verdict } from "./finding.ts";

/** Findings as lines of text: each with its check's output, then the next step for each kind. */
export function explain(findings: Finding[], most = Infinity): string[] {
  const listed = findings.slice(0, most).flatMap((finding) => [
    `  ${lineOf(finding)}`,
    ...finding.output ? finding.output.split("\n").map((line) => `    | ${line}`) : [],
  ]);
  const more = findings.length > most ? [`  and ${findings.length - most} more`] : [];
  const kinds = new Set(enforced(findings).map(({ kind }) => kind));
  return [...listed, ...more, ...Array.from(kinds, (kind) => `hint: ${KINDS[kind][1]}`)]
    .map((line) => printable(line.replaceAll("\t", "  ")));
}

/** Why a verdict stops something, under a first line that says what. Undefined if it does not. */
export function objection(verdict: Verdict, stopped: string): string | undefined {
  const open = enforced(verdict.findings);
  if (open.length === 0) return undefined;
  const { problem } = verdict;
  return [
    `byline: ${stopped}: ${plural(open.length, "finding")}`,
    ...explain([...open, ...enforced(verdict.needsApproval)], LIMITS.listedFindings),
    ...problem ? [printable(`byline: cannot read the policy: ${problem.message}`)] : [],
  ].join("\n");
}

/** Says on stderr which approvals a passing change will need. */
export function mentionApprovals(verdict: Verdict): void {
  const needs = enforced(verdict.needsApproval);
  if (needs.length === 0) return;
  say("this change passes, and needs approval before it is merged");
  printToStderr(`${explain(needs, LIMITS.listedFindings).join("\n")}\n`);
}

import { print, printable } from "../base/print.ts";
import { short } from "../git/commits.ts";
import type { Verdict } from "../guard/finding.ts";
import { explain } from "../guard/wording.ts";
import { paint } from "./terminal.ts";

/** Prints a verdict for a person: one line that sums it up, then each finding and approval. */
export function printVerdict(verdict: Verdict, summary: string): void {
  const { outcome, findings, needsApproval, approved } = verdict;
  print([
    paint(outcome === "pass" ? "green" : "red", summary),
    ...approved.map(({ commit, signer }) => printable(`  ${short(commit)}: approved by ${signer}`)),
    ...explain([...findings, ...needsApproval]),
  ].join("\n"));
}

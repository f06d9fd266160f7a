import { messageOf, UserError } from "../../base/errors.ts";
import { print, printJson } from "../../base/print.ts";
import { redact } from "../../base/redact.ts";
import { plural } from "../../base/text.ts";
import { currentRepository } from "../../git/repository.ts";
import { enforced, exitCodeOf } from "../../guard/finding.ts";
import { toAnnotations, toSarif } from "../../guard/formats.ts";
import { verifyRange, type VerifyResult } from "../../guard/verify.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";
import { printVerdict } from "../verdict.ts";

export const commands: Command[] = [{
  name: "verify",
  operands: "[range]",
  summary: "Check every commit of <base>..<head> against the base's policy, in CI or on a server",
  options: {
    "--require-session": "Also require a session on every commit",
    "--format <text|json|sarif|github>": "How to print the result",
    "--pre-receive": "Check the push that git describes on stdin, as a server's hook",
    "--defer-approvals": "In that hook, ask for approvals only on default and protected branches",
    ...JSON_OPTION,
  },
  examples: [
    "byline verify origin/main..HEAD",
    "byline verify origin/main..HEAD --require-session --format sarif",
    "byline verify --pre-receive",
  ],
  async run([range], flags) {
    const format = flags.has("json") ? "json" : flags.get("format") ?? "text";
    const result = await verify(range, flags).catch((error) => {
      printFailure(error, format);
      throw error;
    });
    if (format === "json") printJson(result);
    else if (format === "sarif") printJson(toSarif(result));
    else if (format === "github") print([...toAnnotations(result), summaryOf(result)].join("\n"));
    else printVerdict(result, summaryOf(result));
    return exitCodeOf(result);
  },
}];

async function verify(range: string | undefined, flags: Flags): Promise<VerifyResult> {
  const requireSession = flags.has("require-session");
  const deferApprovals = flags.has("defer-approvals");
  if (flags.has("pre-receive") ? range !== undefined : range === undefined) {
    throw new UserError(
      "give either a range or --pre-receive",
      "try 'byline verify origin/main..HEAD'",
    );
  }
  if (range !== undefined) {
    if (deferApprovals) {
      throw new UserError("--defer-approvals needs --pre-receive", "leave it out");
    }
    return await verifyRange(currentRepository(), range, requireSession);
  }
  const { verifyReceive } = await import("../../guard/receive.ts");
  const input = Deno.stdin.isTerminal() ? "" : await new Response(Deno.stdin.readable).text();
  return await verifyReceive(currentRepository(), input, { requireSession, deferApprovals });
}

/** A program that reads the result must learn that there is none. */
function printFailure(error: unknown, format: string): void {
  const hint = error instanceof UserError ? error.hint : undefined;
  const problem = { message: redact(messageOf(error)), hint };
  const nothing = { findings: [], needsApproval: [] };
  if (format === "json") printJson({ v: 1, outcome: "unchecked", problem });
  if (format === "sarif") printJson(toSarif(nothing, problem));
  if (format === "github") toAnnotations(nothing, problem).forEach(print);
}

function summaryOf({ subject, commits, findings, policies }: VerifyResult): string {
  if (commits === 0 && findings.length === 0) {
    return `byline: ${
      policies.length > 0 ? "no new commits" : "no policy yet"
    }, so none was checked`;
  }
  const open = enforced(findings).length;
  const rules = policies.join(" and ") || "no policy";
  const found = open > 0 ? plural(open, "finding") : "passed";
  return `byline: checked ${plural(commits, "commit")} of ${subject} with ${rules}: ${found}`;
}

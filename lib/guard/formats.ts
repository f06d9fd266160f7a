import { printable } from "../base/print.ts";
import { VERSION } from "../base/version.ts";
import { POLICY_FILES, type Problem } from "../policy/types.ts";
import { type Finding, KINDS, lineOf, type Verdict } from "./finding.ts";

type Reported = Pick<Verdict, "findings" | "needsApproval">;

/** A verdict as a SARIF 2.1.0 log. With `failure`, the log says that the run did not succeed. */
export function toSarif(verdict: Reported, failure?: Problem): unknown {
  const rules = Object.entries(KINDS).map(([id, [meaning, step]]) => ({
    id,
    shortDescription: { text: meaning },
    help: { text: step },
  }));
  const results = levelled(verdict).map(([level, finding]) => ({
    ruleId: finding.kind,
    level,
    message: { text: lineOf(finding).replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
    // Code scanning refuses a result with no place, so one about a whole commit goes on the policy.
    locations: [{
      physicalLocation: {
        artifactLocation: {
          uri: (finding.path ?? POLICY_FILES[0]!).split("/").map(encodeURIComponent).join("/"),
        },
        region: { startLine: finding.line ?? 1 },
      },
    }],
    properties: { commit: finding.commit },
  }));
  const invocation = {
    executionSuccessful: !failure,
    toolExecutionNotifications: failure && [{ level: "error", message: { text: textOf(failure) } }],
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "byline", version: VERSION, rules } },
      invocations: [invocation],
      // An empty list would say that all is well.
      results: failure ? undefined : results,
    }],
  };
}

/** A verdict as GitHub Actions' workflow commands, which become annotations. */
export function toAnnotations(verdict: Reported, failure?: Problem): string[] {
  const data = (text: string): string => printable(text).replaceAll("%", "%25");
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  if (failure) return [`::error title=byline::${data(textOf(failure))}`];
  return levelled(verdict).map(([level, finding]) => {
    const { path, line, kind } = finding;
    const fields = [
      path && `file=${property(path)}`,
      line && `line=${line}`,
      `title=byline ${kind}`,
    ];
    const message = `${data(lineOf(finding))}%0A${data(KINDS[kind][1])}`;
    return `::${level} ${fields.filter(Boolean).join(",")}::${message}`;
  });
}

function levelled({ findings, needsApproval }: Reported): ["error" | "warning", Finding][] {
  return [
    ...findings.map((f): ["error" | "warning", Finding] => [f.observed ? "warning" : "error", f]),
    ...needsApproval.map((need): ["warning", Finding] => ["warning", need]),
  ];
}

function textOf({ message, hint }: Problem): string {
  return hint ? `${message}; ${hint}` : message;
}

import type { Reporter, TestModule, TestSuite } from "vitest/node";

/** Ends the run with one row for each leg. */
export class LegTable implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const legs = modules.flatMap((module) => [...module.children.suites()]);
    if (legs.length === 0) return;
    const rows = [["Leg", "Git", "Shell", "Result"], ...legs.map(row)];
    const width = (column: number) => Math.max(...rows.map((cells) => cells[column].length));
    const lines = rows.map((cells) => cells.map((cell, i) => cell.padEnd(width(i))).join("  "));
    Deno.stdout.writeSync(
      new TextEncoder().encode(`${lines.map((l) => l.trimEnd()).join("\n")}\n`),
    );
  }
}

function row(leg: TestSuite) {
  const tests = [...leg.children.allTests()];
  const { git = "-", shell = "-", notRun } = Object.assign({}, ...tests.map((test) => test.meta()));
  const passed = tests.filter((test) => test.result().state === "passed").length;
  const failed = !leg.ok() || leg.errors().length > 0;
  const verdict = failed ? "FAILED" : passed === tests.length ? "passed" : "incomplete";
  const result = notRun ? `not run: ${notRun}` : `${verdict} (${passed} of ${tests.length})`;
  return [leg.name, git, shell, result];
}

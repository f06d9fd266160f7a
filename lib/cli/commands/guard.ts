import { print, printJson, say } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { currentRepository } from "../../git/repository.ts";
import { readHead } from "../../guard/base.ts";
import { enforced, exitCodeOf } from "../../guard/finding.ts";
import { type GuardResult, guardWork } from "../../guard/guard.ts";
import { openTasks } from "../../guard/tasks.ts";
import { explain } from "../../guard/wording.ts";
import { resolveSession } from "../../hook/session.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { printVerdict } from "../verdict.ts";

export const commands: Command[] = [{
  name: "guard",
  summary: "Check the work so far, committed or not, against the policy",
  options: { "--base <ref>": "Compare with where the work left this ref", ...JSON_OPTION },
  examples: ["byline guard", "byline guard --base origin/main"],
  async run(_, flags) {
    const sessionId = (await resolveSession()).session?.id;
    const base = flags.get("base");
    const result = await guardWork(currentRepository(), { trigger: "manual", sessionId, base });
    const { problem } = result;
    if (problem) say(`cannot read the policy: ${problem.message}`, problem.hint);
    if (flags.has("json")) printJson(result);
    else if (result.changed + result.findings.length + result.cleared > 0) {
      printVerdict(result, summaryOf(result));
    }
    return exitCodeOf(result);
  },
}, {
  name: "guard tasks",
  summary: "List the fix tasks that are open on this branch",
  options: JSON_OPTION,
  examples: ["byline guard tasks"],
  async run(_, flags) {
    const repository = currentRepository();
    const { branch } = await readHead(repository);
    const tasks = await openTasks(repository, branch);
    if (flags.has("json")) printJson({ v: 1, branch, tasks });
    else if (tasks.length > 0) {
      print([`${plural(tasks.length, "fix task")} open`, ...explain(tasks)].join("\n"));
    }
    return tasks.length > 0 ? 1 : 0;
  },
}];

function summaryOf({ findings, changed, base, cleared, problem }: GuardResult): string {
  const open = enforced(findings).length;
  const found = open > 0 ? plural(open, "finding") : problem ? "checked only in part" : "passed";
  const closed = cleared > 0 ? `; ${plural(cleared, "fix task")} cleared` : "";
  return `${plural(changed, "path")} changed since ${base.name}: ${found}${closed}`;
}

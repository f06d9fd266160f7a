import { UserError } from "../base/errors.ts";
import { print, printable, printJson, say } from "../base/print.ts";
import { redact } from "../base/redact.ts";
import { shellQuote } from "../base/text.ts";
import { resolveSession } from "../hook/session.ts";

import { judge } from "../pause/judge.ts";
import type { Action } from "../session/activity.ts";
import { type SimpleCommand, UNKNOWN } from "../shell/command.ts";
import { type Command, type Flags, JSON_OPTION } from "./command.ts";

/** `byline policy explain` */
export const explain: Command = {
  name: "policy explain",
  operands: "[command...]",
  summary: "Say what an agent would be told about a command, and by which rule; run nothing",
  options: {
    "--read <path>": "Judge reading a file",
    "--write <path>": "Judge writing a file",
    "--fetch <url>": "Judge fetching a page",
    ...JSON_OPTION,
  },
  examples: [
    "byline policy explain 'git push --force origin main'",
    "byline policy explain --read .env",
  ],
  async run(words, flags) {
    const call = { cwd: Deno.cwd(), actions: actionsOf(words, flags) };
    const { findings, policy, commands } = await judge(call, (await resolveSession()).session?.id);
    const decision = findings.find(({ observed }) => !observed)?.decision ?? "allow";
    const runs = commands.filter(({ name }) => name).map((command) => shown(command));
    const rules = findings.map(({ decision, rule, layer, observed, problem, next }) => {
      const origin = layer?.origin ?? "default";
      return { decision, rule, origin, observed, reason: redact(problem), next: next || null };
    });
    if (policy.problem) say(policy.problem.message, policy.problem.hint);
    if (flags.has("json")) {
      printJson({
        decision,
        rule: rules[0]?.rule ?? null,
        findings: rules,
        runs,
        digest: policy.digest,
      });
    } else {
      const lines = rules.flatMap(({ decision, rule, origin, observed, reason, next }) => [
        `  ${
          observed ? `would ${decision}` : decision === "allow" ? "record" : decision
        }: ${reason}`,
        `    rule: ${rule} (${origin})`,
        ...next ? [`    next: ${next}`] : [],
      ]);
      const text = [decision, ...runs.map((run) => `  runs: ${run}`), ...lines];
      print(text.map(printable).join("\n"));
    }
    return decision === "allow" ? 0 : 1;
  },
};

function shown({ name, args, git }: SimpleCommand): string {
  const words = git ? ["git", git.command, ...git.args] : [name, ...args];
  return redact(words.map((word) => shellQuote(word.replaceAll(UNKNOWN, "..."))).join(" "));
}

function actionsOf(words: string[], flags: Flags): Action[] {
  const command = words.length === 1 ? words[0]! : words.map(shellQuote).join(" ");
  const actions: Action[] = [
    ...words.length > 0 ? [{ kind: "shell" as const, command }] : [],
    ...flags.all("read").map((path): Action => ({ kind: "read", paths: [path] })),
    ...flags.all("write").map((path): Action => ({ kind: "write", paths: [path] })),
    ...flags.all("fetch").map((url): Action => ({ kind: "fetch", urls: [url] })),
  ];
  if (actions.length > 0) return actions;
  throw new UserError(
    "nothing to explain",
    "give a command in quotes, or --read, --write or --fetch",
  );
}

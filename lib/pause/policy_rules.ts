// What a policy's `agent` section says. Each layer is judged alone.
import type { Layer } from "../policy/types.ts";
import { isKnown, type SimpleCommand } from "../shell/command.ts";
import { covers } from "./command_rule.ts";
import { type Finding, quoted, TELL_THE_PERSON } from "./finding.ts";
import { hostOfUrl, hostsOf, isAllowedHost } from "./hosts.ts";
import type { Paths } from "./paths.ts";
import type { BranchUpdate } from "./push.ts";

export { readsBy } from "./reads.ts";

const WITHOUT_IT = `carry on without it; ${TELL_THE_PERSON}`;

/** The layer's `deny`, `ask` and `egress` for one command. */
export function judgeCommand(layer: Layer, command: SimpleCommand, paths: Paths): Finding[] {
  const found = layer["agent.egress"] === "allow" ? [] : judgeHosts(layer, hostsOf(command));
  const matching = (rules: string[]): string | undefined =>
    rules.find((rule) => covers(rule, command, paths));
  for (const decision of ["deny", "ask"] as const) {
    const entry = matching(layer[`agent.${decision}`]);
    if (entry === undefined) continue;
    const exception = matching(layer["agent.allow"]);
    const [key, rule] = exception ? ["allow" as const, exception] : [decision, entry];
    const says = { allow: "is an exception", ask: "needs a person's approval", deny: "is denied" };
    // The rule's words, not the command's, which may hold what a variable or a file held.
    const problem = `${quoted(rule)} ${says[key]}`;
    const next = key === "deny" ? WITHOUT_IT : "";
    return [...found, { decision: key, rule: `agent.${key}: ${rule}`, problem, next, layer }];
  }
  return found;
}

/** The layer's `egress` for pages that a tool fetches. */
export function judgeUrls(layer: Layer, urls: string[]): Finding[] {
  return judgeHosts(layer, urls.flatMap(hostOfUrl));
}

function judgeHosts(layer: Layer, hosts: string[]): Finding[] {
  const { "agent.egress": decision, "agent.network_allow": allowed } = layer;
  const host = hosts.find((host) => !isAllowedHost(host, allowed));
  if (decision === "allow" || host === undefined) return [];
  const [problem, next] = isKnown(host)
    ? [`${quoted(host)} is not in network_allow`, decision === "deny" ? WITHOUT_IT : ""]
    : ["the host cannot be read from the command", "write the address out in full"];
  return [{ decision, rule: `agent.egress: ${decision}`, problem, next, layer }];
}

/** The layer's `files_deny` for absolute paths. Its patterns start at `root`. */
export async function judgeFiles(
  layer: Layer,
  files: string[],
  root: string | undefined,
): Promise<Finding[]> {
  const patterns = layer["agent.files_deny"];
  const likely = files.filter(mayMatch(patterns));
  if (likely.length === 0) return [];
  const { fileRule } = await import("../policy/glob.ts");
  for (const file of likely) {
    const rule = fileRule(patterns, file, root);
    if (rule === undefined) continue;
    const problem = `${quoted(file)} may not be read or changed`;
    return [{
      decision: "deny",
      rule: `agent.files_deny: ${rule}`,
      problem,
      next: WITHOUT_IT,
      layer,
    }];
  }
  return [];
}

/** A quick test that spares loading the glob library: a match holds its pattern's plain parts. */
function mayMatch(patterns: string[]): (path: string) => boolean {
  const parts = patterns.map((glob) => /[[{\\]/.test(glob) ? [] : glob.match(/[\w-]+/g) ?? []);
  return (path) => parts.some((plain) => plain.every((part) => path.includes(part)));
}

/** The layer's `protected_branches` for what a push would change. */
export async function judgeBranches(
  layer: Layer,
  updates: BranchUpdate[],
  next: string,
): Promise<Finding[]> {
  const patterns = layer["agent.protected_branches"];
  if (patterns.length === 0 || updates.length === 0) return [];
  const { branchRule } = await import("../policy/glob.ts");
  return updates.flatMap(({ branch, kind }) => {
    // Which branches a plain `--all` moves is for the guard to say, which sees the refs.
    const rule = branch === "*" && kind !== "update" ? patterns[0] : branchRule(patterns, branch);
    if (rule === undefined || !isKnown(branch)) return [];
    const problem = `${quoted(branch === "*" ? rule : branch)} is a protected branch`;
    return [{ decision: "deny", rule: `agent.protected_branches: ${rule}`, problem, next, layer }];
  });
}

import { dirname, inside, resolve } from "../base/paths.ts";
import type { Repository } from "../git/repository.ts";
import { branchRule, pathRule } from "../policy/glob.ts";
import { type Layer, type LoadedPolicy, POLICY_FILES } from "../policy/types.ts";
import { changesOf, type Commit } from "./commits.ts";
import type { Change } from "./diff.ts";
import { type Finding, ownedBy, strictest, writtenLayers } from "./finding.ts";

/** A name that no path in a repository can spell, so a link cannot leave and come back by it. */
const TOP = "/\0";

/** What the policy says to one change: a finding, each layer's need of an approval, or nothing. */
export function judgeChange(policy: LoadedPolicy, change: Change): Finding[] {
  const layers = writtenLayers(policy);
  const { path, commit } = change;
  const refused = strictest(layers, (layer) => {
    const [kind, message] = refusal(layer, change) ?? [];
    if (kind && message) return { kind, message, path, commit };
  });
  if (refused.some(({ observed }) => !observed)) return refused;

  const need = (why: string): Finding => {
    return { kind: "approval", message: `needs approval (${why})`, path, commit };
  };
  const needs = layers.flatMap((layer) => {
    const rule = ruleFor(layer["scope.approval"], change);
    return rule ? ownedBy(layer, need(`scope.approval '${rule}'`)) : [];
  });
  if (POLICY_FILES.includes(path)) {
    // The last layer's signers include the organisation's.
    const mode = layers.every(({ mode }) => mode === "observe") ? "observe" : "enforce";
    needs.push(ownedBy({ ...layers.at(-1)!, mode }, need("it is the policy")));
  }
  return [...refused, ...needs];
}

/** Compiles the policy's patterns, which can be done while git works. */
export function prepareScope(policy: LoadedPolicy): void {
  for (const layer of policy.layers) {
    const keys = ["agent.files_deny", "scope.deny", "scope.allow", "scope.approval"] as const;
    for (const key of keys) pathRule(layer[key], "");
  }
}

/** What the policy says to the paths that each commit changed. */
export async function judgeCommits(
  repository: Repository,
  policy: LoadedPolicy,
  commits: Commit[],
): Promise<Finding[]> {
  const changes = await changesOf(repository, commits, (c) => judgeChange(policy, c).length > 0);
  return changes.flatMap((change) => judgeChange(policy, change));
}

/** The finding, if `branch` is protected. `action` says what is being done to it. */
export function judgeBranch(policy: LoadedPolicy, branch: string, action: string): Finding[] {
  return strictest(policy.layers, (layer) => {
    if (!branchRule(layer["agent.protected_branches"], branch)) return;
    return { kind: "protected-branch", message: `${action} the protected branch '${branch}'` };
  });
}

function refusal(layer: Layer, change: Change): [Finding["kind"], string] | undefined {
  const { path, target } = change;
  const file = pathRule(layer["agent.files_deny"], path);
  if (file) return ["denied-file", `denied by agent.files_deny '${file}'`];
  const denied = ruleFor(layer["scope.deny"], change);
  if (denied) return ["scope", `denied by scope.deny '${denied}'`];

  const allowed = layer["scope.allow"];
  const isOpen = allowed.length === 0 || POLICY_FILES.includes(path) || pathRule(allowed, path) ||
    pathRule(layer["scope.approval"], path);
  if (!isOpen) return ["scope", "outside scope.allow"];

  const closed = [layer["scope.deny"], layer["agent.files_deny"]];
  if (target === undefined || [allowed, ...closed].every((list) => list.length === 0)) return;
  const reached = inside(TOP, resolve(dirname(`${TOP}/${path}`), target));
  if (reached === undefined) return ["scope", "a symlink that leads out of the repository"];
  const rule = [...closed, [".git"]].map((list) => pathRule(list, reached)).find(Boolean);
  if (rule) return ["scope", `a symlink into '${rule}', which is denied`];
}

/** A symlink or a submodule also decides what is below its path. */
function ruleFor(patterns: string[], { path, mode, oldMode }: Change): string | undefined {
  const rule = pathRule(patterns, path);
  if (rule || ![mode, oldMode].some((each) => each === "120000" || each === "160000")) return rule;
  return patterns.find((pattern) => pattern.replace(/^\.?\//, "").startsWith(`${path}/`));
}

import { sha256 } from "../base/text.ts";
import { DEFAULTS, KEY_NAMES } from "./keys.ts";
import type { Key, Layer, LoadedPolicy, Reading, Written } from "./types.ts";

/** Keys whose value is a set of restrictions, which a repository's own set can replace. */
const RESTRICTIONS = /^(agent\.(deny|ask|protected_branches|files_deny)|scope\..*)$/;

/** Keys that never reach past the file that sets them. */
const OWN_ONLY = /^(agent\.(allow|wrappers)|checks)$/;

/** Keys that loosen their own layer, so that under a lock only the organisation's value counts. */
const LOOSENERS = /^(agent\.allow|secrets\.ignore|signers)$/;

const NOTHING: Written = { values: {}, locked: [] };

/** What becomes of a key that the repository sets. */
export type Effect = "replaces" | "adds" | "ignored";

/**
 * What a repository's value for `key` does to the organisation's. Only a trusted repository can
 * replace one, and never under a lock; otherwise both apply, which can only tighten.
 */
export function effectOf(key: Key, organisation: Written | undefined, trusted: boolean): Effect {
  const { values, locked } = organisation ?? NOTHING;
  if (key === "checks" && !trusted) return "ignored";
  if (locked.includes(key)) {
    return LOOSENERS.test(key) || (key === "mode" && values.mode !== "observe")
      ? "ignored"
      : "adds";
  }
  // How long to wait for a person lifts no denial.
  return (trusted && !OWN_ONLY.test(key)) || key === "agent.timeout" ? "replaces" : "adds";
}

/** The policy that the organisation's and a repository's make together. */
export async function combine(
  organisation: Reading,
  repository: Reading,
  trusted: boolean,
): Promise<LoadedPolicy> {
  const origin = organisation.written ? "organisation" : "default";
  const base: Layer = { ...DEFAULTS, ...organisation.written?.values, origin };
  const own: Layer = { ...DEFAULTS, "agent.timeout": base["agent.timeout"], origin: "repository" };
  for (const key of KEY_NAMES) {
    const value = repository.written?.values[key];
    const effect = effectOf(key, organisation.written, trusted);
    if (value === undefined || effect === "ignored") continue;
    Object.assign(own, { [key]: value });
    if (effect === "replaces") {
      Object.assign(base, { [key]: RESTRICTIONS.test(key) ? DEFAULTS[key] : value });
    }
  }
  // A list of hosts would mean nothing if all the others were allowed too.
  if ([organisation, repository].every(({ written }) => !written?.values["agent.egress"])) {
    for (const layer of [base, own]) {
      if (layer["agent.network_allow"].length > 0) layer["agent.egress"] = "ask";
    }
  }
  own.signers = [...new Set([...own.signers, ...base.signers])];
  const layers: LoadedPolicy["layers"] = repository.written ? [base, own] : [base];
  return {
    exists: [organisation, repository].some(({ written, problem }) => written || problem),
    layers,
    wrappers: layers.flatMap((layer) => layer["agent.wrappers"]),
    remote: layers.some((layer) => layer["agent.remote"]),
    timeout: Math.min(...layers.map((layer) => layer["agent.timeout"])),
    coAuthor: layers.some((layer) => layer["attribution.co_author"]),
    digest: await sha256(JSON.stringify(layers)),
    trusted,
    problem: organisation.problem ?? repository.problem,
    organisation,
    repository,
  };
}

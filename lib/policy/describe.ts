import { stringify } from "yaml";
import { effectOf } from "./combine.ts";
import { DEFAULTS, KEY_NAMES } from "./keys.ts";
import type {
  DefaultBranch,
  Key,
  LoadedPolicy,
  Origin,
  Policy,
  Problem,
  Written,
} from "./types.ts";

/** One value of the policy in force. A key has two when both policies set it. */
export interface Value {
  key: Key;
  value: Policy[Key];
  origin: Origin;
  locked: boolean;
  /** Why the value counts for less than it says. */
  note?: string;
}

/** The policy in force, for people and programs to read. */
export interface Description {
  v: 1;
  digest: string;
  sources: { organisation?: string; repository?: string };
  defaultBranch?: DefaultBranch;
  trusted: boolean;
  problem?: Problem;
  values: Value[];
}

/** Keys that can loosen a policy, and that without trust do so only for their own file. */
const EXCEPTIONS = /^(mode|signers|secrets\.ignore|agent\.(allow|network_allow))$/;

/** Every value in force, with its origin and lock. */
export function describePolicy(policy: LoadedPolicy): Description {
  const { organisation, repository, digest, defaultBranch, trusted, problem } = policy;
  const values = KEY_NAMES.flatMap((key): Value[] => {
    const locked = organisation.written?.locked.includes(key) ?? false;
    const [theirs, own] = [organisation, repository].map(({ written }) => written?.values[key]);
    const effect = effectOf(key, organisation.written, trusted);
    const rows: Value[] = [];
    if (theirs !== undefined) {
      const note = own !== undefined && effect === "replaces" ? "replaced" : undefined;
      rows.push({ key, value: theirs, origin: "organisation", locked, note });
    } else if (own === undefined || effect === "ignored") {
      const asks = key === "agent.egress" && policy.layers.some((layer) => layer[key] === "ask");
      rows.push({ key, value: asks ? "ask" : DEFAULTS[key], origin: "default", locked });
    }
    if (own !== undefined) {
      const why = key === "checks" && !trusted ? "not in byline.trust" : "locked";
      const note = effect === "ignored"
        ? `ignored: ${why}`
        : effect === "adds" && EXCEPTIONS.test(key)
        ? "for its own rules only"
        : undefined;
      rows.push({ key, value: own, origin: "repository", locked, note });
    }
    return rows;
  });
  const sources = { organisation: organisation.source, repository: repository.source };
  return { v: 1, digest, sources, defaultBranch, trusted, problem, values };
}

/** What one policy sets, as the text of a policy file. */
export function toYaml({ values, locked }: Written): string {
  const top: Record<string, unknown> = locked.length > 0 ? { locked } : {};
  for (const [key, value] of Object.entries(values)) {
    const [first = "", leaf] = key.split(".");
    top[first] = leaf ? { ...top[first] as object, [leaf]: value } : value;
  }
  return stringify(top, { lineWidth: 0 });
}

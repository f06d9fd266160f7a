import type { Key, Policy } from "./types.ts";

/** What a key holds: a list of some kind of text, one of a few words, or a single value. */
export type Shape =
  | "commands"
  | "patterns"
  | "hosts"
  | "signers"
  | "boolean"
  | "seconds"
  | "checks"
  | string[];

/** Each key's shape, default and meaning. The parser and the JSON Schema are both made from it. */
export const KEYS: { [K in Key]: [shape: Shape, fallback: Policy[K], meaning: string] } = {
  mode: [["enforce", "observe"], "enforce", "Whether rules stop anything, or are only recorded"],
  "agent.deny": ["commands", [], "Commands that the agent may not run"],
  "agent.ask": ["commands", [], "Commands that a person must confirm"],
  "agent.allow": ["commands", [], "Exceptions to this file's own deny and ask"],
  "agent.wrappers": ["commands", [], "Commands that run their arguments as another command"],
  "agent.protected_branches": ["patterns", [], "Branches that may not be pushed to directly"],
  "agent.files_deny": ["patterns", [], "Files that may not be read, written or committed"],
  "agent.network_allow": ["hosts", [], "Hosts that the agent may reach"],
  "agent.egress": [
    ["allow", "ask", "deny"],
    "allow",
    "The answer for other hosts; ask, if any is listed",
  ],
  "agent.remote": ["boolean", false, "Send questions to a person outside the sandbox"],
  "agent.timeout": ["seconds", 120, "Seconds to wait for that person before denying"],
  "scope.allow": ["patterns", [], "The only paths that may change; empty means any"],
  "scope.deny": ["patterns", [], "Paths that may not change"],
  "scope.approval": ["patterns", [], "Paths that may change with a signed approval"],
  "secrets.ignore": ["patterns", [], "Paths that are not searched for secrets"],
  checks: ["checks", {}, "Named shell commands that must succeed"],
  signers: ["signers", [], "Whose approvals count, each as a name and an SSH public key"],
  "attribution.posts": ["boolean", false, "Require the session's mark on what the agent posts"],
  "attribution.co_author": ["boolean", false, "Add the model and the session link to commits"],
};

/** Every key, in the order of the documentation. */
export const KEY_NAMES = Object.keys(KEYS) as Key[];

/** The policy that applies where there is none. */
export const DEFAULTS = Object.fromEntries(
  KEY_NAMES.map((key) => [key, KEYS[key][1]]),
) as unknown as Policy;

/** The keys that hold other keys. */
export const SECTIONS: string[] = [
  ...new Set(KEY_NAMES.filter((key) => key.includes(".")).map((key) => key.split(".")[0]!)),
];

/** The names that `locked` takes, with their keys: a key, a section, or a key under `agent`. */
export const LOCK_NAMES: Map<string, Key[]> = new Map([
  ...KEY_NAMES.flatMap((key) => [key, key.replace(/^agent\./, "")].map((name) => [name, [key]])),
  ...SECTIONS.map((name) => [name, KEY_NAMES.filter((key) => key.startsWith(`${name}.`))]),
] as [string, Key[]][]);

/** Every key of a policy file, by its dotted name. */
export interface Policy {
  mode: "enforce" | "observe";
  "agent.deny": string[];
  "agent.ask": string[];
  "agent.allow": string[];
  "agent.wrappers": string[];
  "agent.protected_branches": string[];
  "agent.files_deny": string[];
  "agent.network_allow": string[];
  "agent.egress": "allow" | "ask" | "deny";
  "agent.remote": boolean;
  "agent.timeout": number;
  "scope.allow": string[];
  "scope.deny": string[];
  "scope.approval": string[];
  "secrets.ignore": string[];
  checks: Record<string, string>;
  signers: string[];
  "attribution.posts": boolean;
  "attribution.co_author": boolean;
}

/** A key's dotted name. */
export type Key = keyof Policy;

/** What one file says: only the keys that it sets. */
export interface Written {
  values: Partial<Policy>;
  /** The organisation's `locked` keys. */
  locked: Key[];
}

/** Whose rules these are. */
export type Origin = "default" | "organisation" | "repository";

/**
 * One owner's rules. Each layer is judged alone and the strictest answer wins, so a layer's
 * `agent.allow`, `agent.network_allow` and `mode` loosen only that layer.
 */
export interface Layer extends Policy {
  origin: Origin;
}

/** The branch that a repository's policy is read from. */
export interface DefaultBranch {
  /** `main` */
  name: string;
  /** `refs/remotes/origin/main` */
  ref: string;
  /** Its tip when the policy was read. */
  commit: string;
}

/** Why a policy cannot be read, and how to mend it. */
export interface Problem {
  message: string;
  hint?: string;
}

/** What was found of one policy file: its content, a problem, or neither when there is no file. */
export interface Reading {
  /** The file, as a person would name it. */
  source?: string;
  written?: Written;
  problem?: Problem;
}

/** The policy in force. */
export interface LoadedPolicy {
  /** Whether the organisation or the repository has a policy, readable or not. */
  exists: boolean;
  /** First the organisation's or the default one, whose mode governs byline's own denials. */
  layers: [Layer, ...Layer[]];
  /** Commands that run another command, from every layer. */
  wrappers: string[];
  remote: boolean;
  /** In seconds. */
  timeout: number;
  coAuthor: boolean;
  /** The SHA-256 of the rules. */
  digest: string;
  defaultBranch?: DefaultBranch;
  /** Whether the repository's policy may run checks and loosen unlocked keys. */
  trusted: boolean;
  /** Set when a policy cannot be read; the layers are then those that can. */
  problem?: Problem;
  organisation: Reading;
  repository: Reading;
}

/** The names of a repository's policy file, at its top. The first one present is used. */
export const POLICY_FILES: string[] = ["byline.yml", ".byline.yml"];

/** Where a clone's default branch usually is, best first. In full, so that no tag can stand in. */
export const USUAL_BRANCHES: string[] = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];

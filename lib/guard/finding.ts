import { short } from "../git/commits.ts";
import type { Layer, LoadedPolicy, Origin, Problem } from "../policy/types.ts";

/** Each kind of finding: what it means, and the next step. */
export const KINDS = {
  scope: [
    "A path outside the policy's scope changed",
    "undo that change if it is yours, in the commit that made it; if not, leave it and say so",
  ],
  "denied-file": [
    "A file that the policy denies changed",
    "keep that file out of every commit; if it is not yours, leave it in place and say so",
  ],
  approval: [
    "A change needs a signed approval",
    "say that a listed signer must run 'byline approve <commit>'; do not work around it",
  ],
  secret: [
    "An added line holds a secret",
    "take the secret out of the file and of every commit that has it, and have it replaced",
  ],
  "protected-branch": [
    "A protected branch would change",
    "put the work on a branch of its own with 'git switch -c <name>', and push that",
  ],
  check: ["One of the policy's checks failed", "make the check pass, then run 'byline guard'"],
  "too-large": [
    "The change is too large to check in full",
    "leave generated files out, or split the work and push it in parts",
  ],
  session: ["A commit names no session", "tag it in its session with 'byline tag', and push again"],
  policy: ["A change leaves the policy unreadable", "mend it until 'byline policy check' passes"],
} as const;

/** One thing that the policy objects to. */
export interface Finding {
  kind: keyof typeof KINDS;
  message: string;
  path?: string;
  line?: number;
  /** None for a finding about the work as a whole. */
  commit?: string;
  /** The layer whose rule it is. */
  origin?: Origin;
  /** The rule's mode is `observe`, so the finding stops nothing. */
  observed?: true;
  /** The end of a failed check's output. */
  output?: string;
}

/** What the guard or `verify` concluded. */
export interface Verdict {
  v: 1;
  /** `unchecked` is for a policy that cannot be read, and for a change that is too large. */
  outcome: "pass" | "fail" | "unchecked";
  findings: Finding[];
  /** Changes that pass here, and will need an approval. */
  needsApproval: Finding[];
  approved: { commit: string; signer: string }[];
  problem?: Problem;
  /** The policy's digest. */
  digest: string;
}

/** The parts of a verdict that judging produces. */
export type Judgement = Pick<Verdict, "findings" | "needsApproval" | "approved">;

/** Completes a judgement with its outcome. */
export function verdictOf({ problem, digest }: LoadedPolicy, judgement: Judgement): Verdict {
  const open = enforced(judgement.findings);
  const unchecked = problem || open.some(({ kind }) => kind === "too-large");
  const outcome = unchecked ? "unchecked" : open.length > 0 ? "fail" : "pass";
  return { v: 1, outcome, ...judgement, problem, digest };
}

/** The exit code for a verdict. */
export function exitCodeOf({ outcome }: Verdict): number {
  return { pass: 0, fail: 1, unchecked: 2 }[outcome];
}

/** The findings that stop something. */
export function enforced(findings: Finding[]): Finding[] {
  return findings.filter(({ observed }) => !observed);
}

/** The layers that someone wrote; the default one only where there is no other. */
export function writtenLayers({ layers }: LoadedPolicy): Layer[] {
  return layers.length > 1 ? layers.filter(({ origin }) => origin !== "default") : layers;
}

/** A finding as a layer's own. */
export function ownedBy({ origin, mode }: Layer, finding: Finding): Finding {
  return { ...finding, origin, ...(mode === "observe" && { observed: true }) };
}

/** Asks each layer, and gives the first objection that is enforced, else the first at all. */
export function strictest(layers: Layer[], ask: (layer: Layer) => Finding | void): Finding[] {
  const found = layers.flatMap((layer) => {
    const finding = ask(layer);
    return finding ? ownedBy(layer, finding) : [];
  });
  return [...enforced(found), ...found].slice(0, 1);
}

/** A finding on one line: its commit, its place and what is wrong. */
export function lineOf({ commit, path, line, message, observed }: Finding): string {
  const place = [commit && short(commit), path && (line ? `${path}:${line}` : path)];
  const prefix = place.filter(Boolean).join(" ");
  return `${prefix && `${prefix}: `}${message}${observed ? " (observed only)" : ""}`;
}

// The check that runs outside the sandbox. Whatever it cannot establish is an error, never a pass.
import { UserError } from "../base/errors.ts";
import { shallowCommits, shallowError } from "../git/commits.ts";
import { cwdFor, type Repository } from "../git/repository.ts";
import { taggedSessions } from "../links/marks.ts";
import { combine } from "../policy/combine.ts";
import { mergeBase } from "../policy/git.ts";
import { readOrganisation } from "../policy/organisation.ts";
import { readCommitted } from "../policy/read.ts";
import { isTrusted } from "../policy/trust.ts";
import { type LoadedPolicy, POLICY_FILES } from "../policy/types.ts";
import { settleApprovals } from "./approvals.ts";
import { type Commit, listCommits } from "./commits.ts";
import {
  type Finding,
  type Judgement,
  strictest,
  type Verdict,
  verdictOf,
  writtenLayers,
} from "./finding.ts";
import { endsOf, resolveRange } from "./range.ts";
import { judgeCommits, prepareScope } from "./scope.ts";

/** The verdict on some commits. */
export interface VerifyResult extends Verdict {
  /** What was checked, as a person would name it. */
  subject: string;
  commits: number;
  /** The policy files that were applied. */
  policies: string[];
}

/** Commits to check, and the tips that they lead to. */
export interface Stretch {
  commits: Commit[];
  tips: string[];
}

/**
 * Checks every commit of `<base>..<head>` against the policy in `base`.
 *
 * @throws {UserError} when it cannot check, or when there is nothing to check
 */
export async function verifyRange(
  repository: Repository,
  range: string,
  requireSession: boolean,
): Promise<VerifyResult> {
  const [label, tip] = endsOf(range);
  // The slowest step starts first. If an end is wrong, `resolveRange` says so better than git.
  const listed = listCommits(repository, `'${range}'`, ["--end-of-options", tip, `^${label}`]);
  listed.catch(() => {});
  const [{ base, head }] = await Promise.all([
    resolveRange(repository, range),
    import("../policy/parse.ts"),
  ]);
  const policy = await policyAt(repository, base, label);
  prepareScope(policy);
  const commits = await listed;
  const cannot = (why: string, hint: string): UserError => {
    return new UserError(`cannot check '${range}': ${why}`, hint);
  };
  if (shallowCommits(repository).length > 0 && !await mergeBase(repository, [base, head])) {
    throw shallowError(`check '${range}'`);
  }
  if (commits.length === 0) {
    throw cannot("the range holds no commits", "name the base first, then the work's tip");
  }
  if (!policy.exists && !requireSession) {
    throw cannot(`'${label}' has no policy`, "merge one from 'byline policy init' into it first");
  }
  const judged = await judgeStretch(repository, policy, { commits, tips: [head] }, requireSession);
  const findings = [...judged.findings, ...judged.needsApproval];
  return resultOf(policy, { ...judged, findings, needsApproval: [] }, range, commits.length);
}

/**
 * The organisation's policy together with the one in `commit`. No pin and no work tree is read.
 *
 * @throws {UserError} when either cannot be read
 */
export async function policyAt(
  repository: Repository,
  commit: string | undefined,
  label: string,
): Promise<LoadedPolicy> {
  const [organisation, own] = await Promise.all([
    readOrganisation(),
    commit ? readCommitted(repository, commit, label) : {},
  ]);
  // Checks never run here, so trust matters only beside an organisation's policy.
  const trusted = !!organisation.written && await isTrusted(repository);
  const policy = await combine(organisation, own, trusted);
  if (!policy.problem) return policy;
  throw new UserError(`cannot read the policy: ${policy.problem.message}`, policy.problem.hint);
}

/** Judges commits by their paths, approvals and sessions. `notes` holds the approvals. */
export async function judgeStretch(
  repository: Repository,
  policy: LoadedPolicy,
  { commits, tips }: Stretch,
  requireSession: boolean,
  notes?: string,
): Promise<Judgement> {
  const [paths, sessions] = await Promise.all([
    judgeCommits(repository, policy, commits),
    requireSession ? withoutSession(repository, commits) : [],
  ]);
  const edits = paths.filter(({ path }) => POLICY_FILES.includes(path ?? ""));
  const broken = edits.length > 0 ? await brokenPolicies(repository, policy, tips) : [];
  return await settleApprovals(repository, policy, [...paths, ...broken, ...sessions], notes);
}

/** Completes a judgement of some commits. */
export function resultOf(
  policy: LoadedPolicy,
  judgement: Judgement,
  subject: string,
  commits: number,
): VerifyResult {
  const policies = [policy.organisation, policy.repository].flatMap(({ source }) => source ?? []);
  return { ...verdictOf(policy, judgement), subject, commits, policies };
}

async function withoutSession(repository: Repository, commits: Commit[]): Promise<Finding[]> {
  const untagged = commits.filter(({ message }) => taggedSessions(message).length === 0)
    .map(({ id }) => id);
  if (untagged.length === 0) return [];
  const { readLinks } = await import("../links/store.ts");
  const links = await readLinks(untagged, cwdFor(repository));
  return untagged.filter((commit) => !links.get(commit)?.length)
    .map((commit) => ({ kind: "session", message: "names no session", commit }));
}

/** A policy that cannot be read would, once merged, stop every later check. */
async function brokenPolicies(
  repository: Repository,
  policy: LoadedPolicy,
  tips: string[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const commit of tips) {
    const { problem } = await readCommitted(repository, commit, "");
    if (!problem) continue;
    const [, path, line, message = ""] = /^:(.+?)(?::(\d+))?: (.*)/s.exec(problem.message)!;
    const place = { path, line: line ? Number(line) : undefined, commit };
    findings.push(
      ...strictest(writtenLayers(policy), () => ({ kind: "policy", message, ...place })),
    );
  }
  return findings;
}

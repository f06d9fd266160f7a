import { UserError } from "../base/errors.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "../policy/git.ts";
import { loadPolicy } from "../policy/load.ts";
import type { LoadedPolicy } from "../policy/types.ts";
import { settleApprovals } from "./approvals.ts";
import { type Base, findBase, type Head, readHead } from "./base.ts";
import { runChecks } from "./checks.ts";
import { additionsOf, listCommits } from "./commits.ts";
import { Allowance } from "./diff.ts";
import { enforced, type Finding, type Verdict, verdictOf } from "./finding.ts";
import { journal, type Occasion, storing } from "./occasion.ts";
import { judgeBranch, judgeChange, judgeCommits } from "./scope.ts";
import { findSecrets, loadScanner } from "./secrets.ts";
import { keepTasks, openTasks } from "./tasks.ts";
import { listUntracked, readWork } from "./work.ts";

/** The guard's verdict on a work tree. Its enforced findings are the branch's open fix tasks. */
export interface GuardResult extends Verdict {
  base: Base;
  branch?: string;
  /** How many paths differ from the base. */
  changed: number;
  /** How many fix tasks this run closed. */
  cleared: number;
}

/**
 * Judges the work since the base, with what is not yet committed, and updates the fix tasks.
 *
 * @throws {UserError} when the work cannot be compared
 */
export async function guardWork(
  repository: Repository,
  options: Occasion & { base?: string },
): Promise<GuardResult> {
  if (repository.root === repository.gitDir) {
    throw new UserError("there is no work tree to guard", "use 'byline verify <base>..<head>'");
  }
  // The slowest step starts first; a failure of it is met where it is awaited.
  const untracked = listUntracked(repository);
  untracked.catch(() => {});
  const [policy, head] = await Promise.all([
    loadPolicy(repository, options.sessionId),
    readHead(repository),
  ]);
  const base = await findBase(repository, head, policy.defaultBranch, options.base);
  const allowance = new Allowance();
  const [{ changes, additions }, onBranch] = await Promise.all([
    readWork(repository, base.id, untracked, allowance),
    judgeHead(repository, policy, head),
    loadScanner(),
  ]);
  const net = [
    ...changes.flatMap((change) => judgeChange(policy, change)),
    ...await findSecrets(policy, additions, allowance),
    // With no policy, size alone is no reason to interrupt an agent.
  ].filter(({ kind }) => kind !== "too-large" || policy.exists || options.trigger !== "stop");
  const findings = [
    ...onBranch,
    ...await withHistory(repository, policy, head, base, net),
    ...changes.length > 0 ? await runChecks(repository, policy) : [],
  ];
  const verdict = verdictOf(policy, await settleApprovals(repository, policy, findings));
  await journal(repository, options, verdict);
  // Against another base, a run may not see what the tasks are about.
  const cleared = options.base === undefined && await storing(repository, options, () => {
    return keepTasks(repository, enforced(verdict.findings), head.branch);
  });
  return { ...verdict, base, branch: head.branch, changed: changes.length, cleared: cleared || 0 };
}

/** The finding, if unpublished commits sit on a protected branch. */
async function judgeHead(repo: Repository, policy: LoadedPolicy, head: Head): Promise<Finding[]> {
  const found = head.branch ? judgeBranch(policy, head.branch, "new commits are on") : [];
  if (found.length === 0 || !head.commit) return [];
  const seen = policy.defaultBranch?.commit ?? head.commit;
  const args = ["rev-list", "-1", head.commit, "--not", "--remotes", seen, "--"];
  return await gitIn(repo, args).text() ? found : [];
}

/**
 * Adds what only the commits can tell. An approval is for a commit. And what stopped a push stays
 * open while a commit holds it, even when a later one takes it back.
 */
async function withHistory(
  repository: Repository,
  policy: LoadedPolicy,
  head: Head,
  base: Base,
  net: Finding[],
): Promise<Finding[]> {
  const needs = net.filter(({ kind }) => kind === "approval");
  const pushed = (await openTasks(repository, head.branch)).some(({ commit }) => commit);
  if (!head.commit || (needs.length === 0 && !pushed)) return net;

  const range = [head.commit, ...base.isCommit ? [`^${base.id}`] : []];
  const commits = await listCommits(repository, "the work", range);
  const all = await judgeCommits(repository, policy, commits);
  const past = all.filter(({ kind }) => pushed || kind === "approval");
  if (pushed) {
    const allowance = new Allowance();
    const additions = await additionsOf(repository, commits, allowance);
    past.push(...await findSecrets(policy, additions, allowance));
  }
  const sameAs = ({ kind, path, message }: Finding): string => `${kind} ${message} ${path}`;
  const known = new Set(past.map(sameAs));
  const { changes } = needs.length > 0
    ? await readWork(repository, head.commit, Promise.resolve([]), new Allowance())
    : { changes: [] };
  const dirty = new Set(changes.map(({ path }) => path));
  return past.concat(net.filter((finding) => {
    return !known.has(sameAs(finding)) || (finding.kind === "approval" && dirty.has(finding.path!));
  }));
}

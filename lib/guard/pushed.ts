import { makeFolder, readText, remove, replaceFile } from "../base/files.ts";
import { records } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "../policy/git.ts";
import { type LoadedPolicy, POLICY_FILES } from "../policy/types.ts";
import { type RefUpdate, unpublished } from "../push/updates.ts";
import { stateFolder } from "../session/environment.ts";
import { settleApprovals } from "./approvals.ts";
import { readHead } from "./base.ts";
import { runChecks } from "./checks.ts";
import { additionsOf, type Commit, listCommits } from "./commits.ts";
import { Allowance } from "./diff.ts";
import { enforced, type Finding, type Verdict, verdictOf } from "./finding.ts";
import { journal, type Occasion, storing } from "./occasion.ts";
import { judgeBranch, judgeCommits } from "./scope.ts";
import { findSecrets, loadScanner } from "./secrets.ts";
import { keepTasks } from "./tasks.ts";

/** Who asks about a push: git's hook, or an agent's hook just before that. */
export interface Asker {
  hook: "git" | "agent";
  sessionId?: string;
}

/**
 * Judges the commits that a push would publish, and the branches that it would move.
 *
 * @throws {UserError} when it cannot tell what those commits changed
 */
export async function judgePush(
  repository: Repository,
  policy: LoadedPolicy,
  all: RefUpdate[],
  asker: Asker,
): Promise<Verdict> {
  // Notes are commits too, but of no file that a policy speaks of.
  const updates = all.filter(({ remoteRef }) => !remoteRef.startsWith("refs/notes/"));
  const { args, input } = unpublished(updates);
  const [commits, head] = await Promise.all([
    listCommits(repository, "the push", args, records(input)),
    readHead(repository),
  ]);
  const allowance = new Allowance();
  const [paths, additions] = await Promise.all([
    underPolicy(repository, policy, commits).then((some) => judgeCommits(repository, policy, some)),
    additionsOf(repository, commits, allowance),
    commits.length > 0 && loadScanner(),
  ]);
  const findings = [
    ...updates.flatMap(({ remoteRef, localId }) => {
      const branch = /^refs\/heads\/(.+)/.exec(remoteRef)?.[1];
      return branch ? judgeBranch(policy, branch, localId ? "a push to" : "a deletion of") : [];
    }),
    ...paths,
    ...await findSecrets(policy, additions, allowance),
  ];
  if (commits.length > 0 && enforced(findings).every(({ kind }) => kind === "approval")) {
    findings.push(...await checksOnce(repository, policy, commits, asker));
  }
  const verdict = verdictOf(policy, await settleApprovals(repository, policy, findings));

  const occasion: Occasion = { trigger: "push", sessionId: asker.sessionId };
  await journal(repository, occasion, verdict);
  const sources = updates.filter(({ localId }) => localId);
  // Only a push of one branch says whose tasks its findings are.
  const [{ localRef = "" } = {}] = sources.length === 1 ? sources : [];
  const branch = localRef === "HEAD" ? head.branch : /^refs\/heads\/(.+)/.exec(localRef)?.[1];
  if (branch && commits.length > 0) {
    await storing(repository, occasion, () => {
      return keepTasks(repository, enforced(verdict.findings), branch);
    });
  }
  return verdict;
}

/** The first push of a repository holds the history from before its policy, which no scope binds. */
async function underPolicy(
  repository: Repository,
  { defaultBranch, repository: { source } }: LoadedPolicy,
  commits: Commit[],
): Promise<Commit[]> {
  if (!source || !defaultBranch?.ref.startsWith("refs/heads/")) return commits;
  const files = POLICY_FILES.map((name) => `:/${name}`);
  const edits = await gitIn(repository, ["rev-list", defaultBranch.commit, "--", ...files]).lines();
  const first = edits.at(-1);
  if (!commits.some(({ id }) => id === first)) return commits;
  const before = new Set(await gitIn(repository, ["rev-list", first!, "--"]).lines());
  return commits.filter(({ id }) => !before.has(id));
}

/** Both hooks see the same push; checks that passed in the first are not run again in the second. */
async function checksOnce(
  repository: Repository,
  policy: LoadedPolicy,
  commits: Commit[],
  { hook, sessionId }: Asker,
): Promise<Finding[]> {
  const hasChecks = policy.layers.some(({ checks }) => Object.keys(checks).length > 0);
  if (!sessionId || !hasChecks) return await runChecks(repository, policy);
  const path = `${stateFolder(sessionId)}/checked.json`;
  const mark = JSON.stringify({ v: 1, policy: policy.digest, commits: commits.map((c) => c.id) });
  const passed = hook === "git" && readText(path) === mark;
  remove(path);
  const findings = passed ? [] : await runChecks(repository, policy);
  if (hook === "agent" && findings.length === 0) {
    makeFolder(stateFolder(sessionId));
    replaceFile(path, mark);
  }
  return findings;
}

import { UserError } from "../base/errors.ts";
import { records } from "../base/text.ts";
import { peel } from "../git/objects.ts";
import { shortName } from "../git/refs.ts";
import { cwdFor, type Repository } from "../git/repository.ts";
import { firstOf, listBranches, serverBranches } from "../policy/default_branch.ts";
import { gitIn, mergeBase } from "../policy/git.ts";
import { readCommitted } from "../policy/read.ts";
import type { LoadedPolicy } from "../policy/types.ts";
import { APPROVALS_REF } from "./approvals.ts";
import { listCommits } from "./commits.ts";
import { type Finding, type Judgement, strictest, writtenLayers } from "./finding.ts";
import { judgeBranch } from "./scope.ts";
import { judgeStretch, policyAt, resultOf, type VerifyResult } from "./verify.ts";

/** What a server asks of a push besides its policy. */
export interface ReceiveOptions {
  requireSession: boolean;
  /** Lets unapproved commits onto branches that are neither the default one nor protected. */
  deferApprovals: boolean;
}

/** One line of the hook's input. A ref that is created has no `old`, one that is deleted no `new`. */
interface Update {
  ref: string;
  old?: string;
  new?: string;
}

/**
 * Checks a push from git's `pre-receive` hook, against the policy on the server's default branch.
 *
 * @throws {UserError} when it cannot check, or when there is nothing to check by
 */
export async function verifyReceive(
  repository: Repository,
  input: string,
  { requireSession, deferApprovals }: ReceiveOptions,
): Promise<VerifyResult> {
  const all = parseInput(input);
  const candidates = await serverBranches(repository);
  const trunk = firstOf(await listBranches(repository, candidates), candidates);
  // A new branch that would take over as the default one is judged as a move of it.
  const leading = candidates.slice(0, candidates.indexOf(trunk?.ref ?? "") + 1);
  const updates = all.filter(({ ref }) => !ref.startsWith("refs/notes/")).map((update) => {
    return leading.includes(update.ref) ? { ...update, old: update.old ?? trunk?.commit } : update;
  });
  const policy = await policyAt(repository, trunk?.commit, trunk?.name ?? "");
  if (!policy.exists && !requireSession) {
    await requireFirstPolicy(repository, updates, trunk?.ref);
    return resultOf(policy, { findings: [], needsApproval: [], approved: [] }, "this push", 0);
  }
  const isGuarded = ({ ref }: Update): boolean =>
    leading.includes(ref) ||
    (ref.startsWith("refs/heads/") && judgeBranch(policy, shortName(ref), "").length > 0);
  const peeled = await peel(
    updates.flatMap((update) => update.new ?? []),
    cwdFor(repository),
  );
  const tipOf = (update: Update): string[] => {
    const tip = update.new && peeled.get(update.new);
    return tip ? [tip] : [];
  };

  // A guarded branch answers for all that it gains, even what another branch already holds.
  const gains = updates.filter(isGuarded).map((update) => {
    const from = update.old ?? trunk?.commit;
    return [...tipOf(update), ...from ? [`^${from}`] : []];
  });
  const others = updates.filter((update) => !isGuarded(update)).flatMap(tipOf);
  const [fresh = [], ...gained] = await Promise.all([
    listCommits(repository, "this push", ["--stdin", "--not", "--branches", "--tags"], others),
    ...gains.map((range) => listCommits(repository, "this push", ["--stdin"], range)),
  ]);
  const guarded = new Set(gained.flat().map(({ id }) => id));
  const commits = [...new Map([...fresh, ...gained.flat()].map((c) => [c.id, c])).values()];

  const notes = all.find(({ ref }) => ref === APPROVALS_REF)?.new;
  const stretch = { commits, tips: [...new Set(peeled.values())] };
  const judged = await judgeStretch(repository, policy, stretch, requireSession, notes);
  const isDue = ({ commit }: Finding): boolean => !deferApprovals || guarded.has(commit!);
  const judgement: Judgement = {
    findings: [
      ...await rewinds(repository, policy, updates.filter(isGuarded)),
      ...judged.findings,
      ...judged.needsApproval.filter(isDue),
    ],
    needsApproval: judged.needsApproval.filter((need) => !isDue(need)),
    approved: judged.approved,
  };
  return resultOf(policy, judgement, "this push", commits.length);
}

function parseInput(input: string): Update[] {
  const named = (id?: string): string | undefined => /^0+$/.test(id!) ? undefined : id;
  const matches = records(input).map((line) =>
    /^([\da-f]{40,64}) ([\da-f]{40,64}) (.+)$/s.exec(line)
  );
  if (matches.length === 0 || matches.includes(null)) {
    throw new UserError(
      "cannot check this push: the input is not a list of ref updates",
      "run this from the server's pre-receive hook, with the hook's own input",
    );
  }
  return matches.map((match) => ({
    old: named(match![1]),
    new: named(match![2]),
    ref: match![3]!,
  }));
}

/** With no policy to check by, the only pushes that pass are the first, and one that brings it. */
async function requireFirstPolicy(
  repository: Repository,
  updates: Update[],
  trunk: string | undefined,
): Promise<void> {
  const tip = updates.find(({ ref }) => ref === trunk)?.new;
  if (tip && updates.length === 1 && (await readCommitted(repository, tip, "")).written) return;
  if (!await gitIn(repository, ["for-each-ref", "--count=1", "refs/heads"]).text()) return;
  throw new UserError(
    `cannot check this push: ${
      trunk ? `'${shortName(trunk)}' has no policy` : "no default branch"
    }`,
    trunk
      ? `push a valid byline.yml to '${shortName(trunk)}' first, and nothing beside it`
      : "on the server, run 'git symbolic-ref HEAD refs/heads/<branch>'",
  );
}

/** Moving a guarded branch back brings no commit to check, yet could restore an older policy. */
async function rewinds(
  repo: Repository,
  policy: LoadedPolicy,
  updates: Update[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { ref, old, new: tip } of updates) {
    if (!old || (tip && await mergeBase(repo, [old, tip]) === old)) continue;
    const message = `${tip ? "a forced push to" : "a deletion of"} '${shortName(ref)}'`;
    findings.push(
      ...strictest(writtenLayers(policy), () => ({ kind: "protected-branch", message })),
    );
  }
  return findings;
}

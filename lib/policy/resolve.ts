import { messageOf } from "../base/errors.ts";
import { shortName } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { combine } from "./combine.ts";
import { findDefaultBranch, listBranches } from "./default_branch.ts";
import { commitIn } from "./git.ts";
import { readOrganisation } from "./organisation.ts";
import { hasPolicyFile } from "./policy_file.ts";
import { readCommitted } from "./read.ts";
import { isTrusted } from "./trust.ts";
import type { LoadedPolicy } from "./types.ts";

type RepositoryPart = Pick<LoadedPolicy, "repository" | "trusted" | "defaultBranch">;

const NONE: RepositoryPart = { repository: {}, trusted: false };

/** Reads both policies, keeping the repository's from `pinned` where the session has seen one. */
export async function resolvePolicy(
  repository: Repository | undefined,
  pinned?: LoadedPolicy,
): Promise<LoadedPolicy> {
  const [organisation, own] = await Promise.all([
    readOrganisation(),
    repository
      ? repositoryPart(repository, pinned).catch((error) => {
        return pinned?.repository.source ? pinned : unreadable(error);
      })
      : NONE,
  ]);
  const policy = await combine(organisation, own.repository, own.trusted);
  return { ...policy, defaultBranch: own.defaultBranch };
}

async function repositoryPart(repo: Repository, pinned?: RepositoryPart): Promise<RepositoryPart> {
  // Without the pinned commit, this is another repository at the same path.
  const kept = pinned?.defaultBranch && await commitIn(repo, pinned.defaultBranch.commit)
    ? pinned
    : undefined;
  if (kept?.repository.source) return kept;

  const branch = await findDefaultBranch(repo);
  if (!branch) return kept ?? await withoutDefaultBranch(repo);
  const reading = await readCommitted(repo, branch.commit, shortName(branch.ref));
  // A policy that arrives during a session may be the agent's own, so it can only tighten.
  const trusted = !kept && reading.written !== undefined && await isTrusted(repo);
  return { repository: reading, trusted, defaultBranch: kept?.defaultBranch ?? branch };
}

async function withoutDefaultBranch(repository: Repository): Promise<RepositoryPart> {
  if (!hasPolicyFile(repository) || !await commitIn(repository, "HEAD")) return NONE;
  const hasRemote = (await listBranches(repository, ["refs/remotes"])).size > 0;
  const problem = {
    message: "there is no default branch to read the policy from",
    hint: hasRemote
      ? "fetch it, then run 'git remote set-head origin <branch>'"
      : "name it with 'git config init.defaultBranch <branch>'",
  };
  return { ...NONE, repository: { problem } };
}

function unreadable(error: unknown): RepositoryPart {
  const problem = { message: messageOf(error), hint: "check that 'git status' works here" };
  return { ...NONE, repository: { problem } };
}

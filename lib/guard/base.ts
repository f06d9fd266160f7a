import { UserError } from "../base/errors.ts";
import { shallowCommits, shallowError } from "../git/commits.ts";
import { shortName } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { commitIn, emptyTree, gitIn, mergeBase } from "../policy/git.ts";
import type { DefaultBranch } from "../policy/types.ts";

/** What the guard compares the work with. */
export interface Base {
  /** What it was found from, as a person would name it. */
  name: string;
  /** A commit, or the empty tree where the work shares no history with it. */
  id: string;
  isCommit: boolean;
}

/** Where the work tree stands. */
export interface Head {
  /** None before the first commit. */
  commit?: string;
  /** None when `HEAD` is detached. */
  branch?: string;
}

/** Reads `HEAD`. */
export async function readHead(repository: Repository): Promise<Head> {
  const [commit, ref] = await Promise.all([
    commitIn(repository, "HEAD"),
    gitIn(repository, ["symbolic-ref", "--quiet", "HEAD"]).maybe(),
  ]);
  return { commit, branch: ref && shortName(ref) };
}

/**
 * Where the work left `given`, or else the default branch. With no such branch to leave, it is the
 * latest tag, but no later than where the session first saw the branch; failing both, `HEAD`.
 *
 * @throws {UserError} for an unknown `given`, and when a shallow clone hides the base
 */
export async function findBase(
  repository: Repository,
  head: Head,
  trunk: DefaultBranch | undefined,
  given?: string,
): Promise<Base> {
  const [name, tips] = await startingPoints(repository, head, trunk, given);
  const id = head.commit && await mergeBase(repository, [head.commit, ...tips]);
  if (id) return { name, id, isCommit: true };
  if (head.commit && shallowCommits(repository).length > 0) {
    throw shallowError(`check the work since '${name}'`);
  }
  return { name: "the empty tree", id: await emptyTree(repository), isCommit: false };
}

async function startingPoints(
  repository: Repository,
  head: Head,
  trunk: DefaultBranch | undefined,
  given?: string,
): Promise<[name: string, tips: string[]]> {
  if (given !== undefined) {
    const tip = await commitIn(repository, given);
    if (tip) return [given, [tip]];
    throw new UserError(`unknown base '${given}'`, "name a branch, tag or commit of this clone");
  }
  if (trunk && trunk.ref !== `refs/heads/${head.branch}`) {
    return [shortName(trunk.ref), [await commitIn(repository, trunk.ref) ?? trunk.commit]];
  }
  if (!head.commit) return ["HEAD", []];
  const seen = trunk?.commit ?? head.commit;
  const tag = await gitIn(repository, ["describe", "--tags", "--abbrev=0", "--always", seen])
    .text();
  if (tag !== seen) return [tag, [await commitIn(repository, `refs/tags/${tag}`) ?? seen]];
  return [seen === head.commit ? "HEAD" : "the session's start", [seen]];
}

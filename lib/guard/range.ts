import { UserError } from "../base/errors.ts";
import { shallowCommits, UNSHALLOW } from "../git/commits.ts";
import { lookUp } from "../git/objects.ts";
import { cwdFor, type Repository } from "../git/repository.ts";
import { GitError } from "../git/run.ts";

/**
 * The two ends of `<base>..<head>`, as they were written.
 *
 * @throws {UserError} for anything else
 */
export function endsOf(range: string): [base: string, head: string] {
  const [, label, second] = /^(.+?)\.\.(?!\.)(?<!\.\.\.)(.*)$/.exec(range) ?? [];
  if (!label) {
    throw new UserError(
      `'${range}' is not a range`,
      "write <base>..<head>, as in origin/main..HEAD",
    );
  }
  return [label, second || "HEAD"];
}

/**
 * The commits at both ends of `<base>..<head>`.
 *
 * @throws {UserError} unless each end names exactly one commit
 */
export async function resolveRange(
  repository: Repository,
  range: string,
): Promise<{ base: string; head: string }> {
  const ends = endsOf(range);
  // Git prefers a tag to a branch of the same name, and anyone who can push can make a tag.
  const names = ends.flatMap((end) => {
    const ref = end.replace(/[~^@].*/s, "");
    return [end, `refs/tags/${ref}`, `refs/heads/${ref}`, `refs/remotes/${ref}`];
  });
  const ids = await lookUp(names.map((name) => `${name}^{commit}`), cwdFor(repository))
    .catch((error) => {
      if (!(error instanceof GitError) || !/safe\.directory/.test(error.stderr)) throw error;
      const hint =
        `if you trust it, run 'git config --global --add safe.directory ${repository.root}'`;
      throw new UserError(`cannot check '${range}': ${error.message}`, hint);
    });
  const [base = "", head = ""] = ends.map((end, i) => {
    const [id, ...meanings] = ids.slice(4 * i, 4 * i + 4);
    if (new Set(meanings.filter(Boolean)).size > 1) {
      const hint = "write the ref in full, as in refs/remotes/origin/main, or give a commit id";
      throw new UserError(`cannot check '${range}': '${end}' is ambiguous`, hint);
    }
    if (id) return id;
    const shallow = shallowCommits(repository).length > 0;
    throw new UserError(
      `cannot check '${range}': unknown revision '${end}'${
        shallow ? " in this shallow clone" : ""
      }`,
      shallow ? UNSHALLOW : "check its spelling, or fetch it first",
    );
  });
  return { base, head };
}

// `byline tag`: the re-tag of a push, for commits that a person names.
import { UserError } from "../base/errors.ts";
import { commitOf } from "../git/commits.ts";
import { asLines, rawGit } from "../git/objects.ts";
import { listRefs } from "../git/refs.ts";
import type { Rewrite } from "../journal/rewrites.ts";
import { type Commit, readGraph } from "./graph.ts";
import { writeCommits } from "./rewrite_objects.ts";
import { planRewrite, type RewritePlan } from "./rewrite_plan.ts";
import { moveRefs, type Rewriter } from "./rewrite_refs.ts";
import { currentIdentity } from "./survey.ts";

/** The reason for leaving a commit that `force` would tag. */
export const PUBLISHED = "a remote already has that history";

/** Tags the untagged commits of some ranges. A single commit stands for itself alone. */
export async function tagByHand(
  by: Rewriter,
  ranges: string[],
  { force, dryRun }: { force: boolean; dryRun: boolean },
): Promise<RewritePlan & { rewrites: Rewrite[] }> {
  const untagged = new Set<string>();
  for (const range of ranges) {
    const named = await readGraph({ args: ["--stdin"], input: asLines(await revisionsOf(range)) });
    for (const { id, sessions } of named.values()) if (sessions.length === 0) untagged.add(id);
  }
  const [graph, refs, identity] = await Promise.all([
    readGraph({
      args: ["--stdin", ...force ? [] : ["--not", "--remotes"]],
      input: asLines(untagged),
    }),
    listRefs(),
    currentIdentity(),
  ]);
  const wanted = new Set([...untagged].filter((id) => graph.has(id)));
  const sessionId = by.session.id;
  const maySign = ({ id, committer, sessions }: Commit): boolean =>
    committer === identity && (wanted.has(id) || sessions.includes(sessionId));
  const { repository } = by;
  const plan: RewritePlan = wanted.size > 0
    ? await planRewrite({
      repository,
      sessionId,
      refs,
      graph,
      wanted,
      published: force,
      pins: [],
      maySign,
    })
    : { commits: new Map(), tagged: [], refused: new Map(), moves: [], left: [] };
  const published = [...untagged].filter((id) => !wanted.has(id));
  if (published.length > 0) plan.refused.set(PUBLISHED, published);
  if (dryRun || plan.commits.size === 0) return { ...plan, rewrites: [] };
  return { ...plan, rewrites: await moveRefs(by, plan, await writeCommits(plan.commits), refs) };
}

async function revisionsOf(range: string): Promise<string[]> {
  const commit = /^\^|\.\./.test(range) ? undefined : await commitOf(range);
  if (commit) return [`${commit}^!`];
  const revisions = range.startsWith("-")
    ? []
    : await rawGit(["rev-parse", "--revs-only", range]).lines();
  if (revisions.some((revision) => revision.startsWith("^")) && revisions.length > 1) {
    return revisions;
  }
  throw new UserError(
    `'${range}' is not a commit or a range`,
    "give one such as 'origin/main..HEAD'",
  );
}

// Tags, at a push, the commits that got past the commit hooks.
import { enterPhase, withBudget } from "../base/budget.ts";
import { say } from "../base/print.ts";
import { plural, someOf } from "../base/text.ts";
import { short } from "../git/commits.ts";
import { listRefs, type Ref, shortName } from "../git/refs.ts";
import type { Rewrite } from "../journal/rewrites.ts";
import { failOpen, logLine, warn } from "../journal/warn.ts";
import type { Session } from "../session/resolve.ts";
import { choiceSetting } from "../session/settings.ts";
import type { Commit } from "./graph.ts";
import { fetchedPins, type Pin } from "./pins.ts";
import { writeCommits } from "./rewrite_objects.ts";
import { planRewrite } from "./rewrite_plan.ts";
import { moveRefs, type Rewriter } from "./rewrite_refs.ts";
import { pushBudget } from "./settings.ts";
import { madeBy, type Survey } from "./survey.ts";

/**
 * Tags the untagged commits of a push that `byline.retag` allows, and names the rest.
 *
 * @returns the rewrites; if there are any, the push holds the old commits and must be stopped
 */
export async function retagPush(
  by: Rewriter & { session: Session },
  survey: Survey,
  dryRun: boolean,
): Promise<Rewrite[]> {
  const { session, repository } = by;
  const untagged = [...survey.graph.values()].filter(({ sessions }) => sessions.length === 0);
  const mode = await choiceSetting("retag", ["own", "all", "off"]);
  const [isOwn, refs] = await Promise.all([madeBy(session), mode === "off" ? [] : listRefs()]);
  const isWanted = (commit: Commit): boolean => mode === "all" || (mode === "own" && isOwn(commit));
  const wanted = new Set(untagged.filter(isWanted).map(({ id }) => id));

  if (wanted.size > 0) {
    const pins = unmovable(survey, refs).concat(mode === "own" ? fetchedPins(repository) : []);
    const maySign = (commit: Commit): boolean =>
      isOwn(commit) && (commit.sessions.length === 0 || commit.sessions.includes(session.id));
    const request = {
      repository,
      sessionId: session.id,
      refs,
      graph: survey.graph,
      wanted,
      pins,
      maySign,
    };
    const [plan, replacements] = await withBudget(await pushBudget(), "plan re-tag", async () => {
      const plan = await planRewrite(request);
      enterPhase("write commits");
      return [plan, await writeCommits(dryRun ? new Map() : plan.commits)] as const;
    });
    const what = `${plural(plan.tagged.length, "commit")} on ${
      someOf(plan.moves.map(({ name }) => shortName(name)))
    }`;
    if (replacements.size > 0) {
      const rewrites = await moveRefs(by, plan, replacements, refs);
      // Whatever else there is to say, the next push will say it.
      const message =
        `tagged ${what} with session ${session.id}; nothing was pushed, so run the same push again`;
      logLine(by, message);
      // The push must stop even if stderr is closed: it would send commits that no branch has now.
      await failOpen(by, "print", () => say(message));
      return rewrites;
    }
    if (plan.tagged.length > 0) say(`a real push would first tag ${what}`);
    for (const message of refusals(plan.refused)) {
      if (dryRun) say(message);
      else await warn(by, message);
    }
  }
  const others = untagged.filter(({ id }) => !wanted.has(id)).map(({ id }) => id);
  if (others.length > 0) {
    say(
      `pushing ${survey.isCut ? "at least " : ""}${named(others)} with no session tag`,
      "commits that the session did make can be tagged before a push with 'byline tag <range>'",
    );
  }
  return [];
}

/** A line for each of the first few reasons, and one for the rest. */
function refusals(refused: Map<string, string[]>): string[] {
  const reasons = [...refused];
  const rest = reasons.splice(3).flatMap(([, ids]) => ids);
  if (rest.length > 0) reasons.push(["'byline tag --dry-run' gives the reasons", rest]);
  return reasons.map(([reason, ids]) => `cannot tag ${named(ids)}: ${reason}`);
}

/** `2 commits (4f0c…, 9a1b…)`, newest first. */
export function named(ids: string[]): string {
  return `${plural(ids.length, "commit")} (${someOf(ids.map(short).reverse())})`;
}

/** The tips that the same command would push again unchanged, or that are no longer tips. */
function unmovable({ updates, commits }: Survey, refs: Ref[]): Pin[] {
  const branches = new Map(
    refs.filter(({ name }) => name.startsWith("refs/heads/")).map((ref) => [ref.name, ref]),
  );
  const current = refs.find((ref) => ref.current);
  return updates.flatMap(({ localRef, localId }): Pin[] => {
    const tip = localId && commits.get(localId);
    const branch = localRef === "HEAD" || localRef === "@" ? current : branches.get(localRef);
    if (!tip || branch?.id === tip) return [];
    const name = shortName(branch?.name ?? localRef);
    return [[tip, branch ? `'${name}' moved during the push` : `'${name}' is not a branch`]];
  });
}

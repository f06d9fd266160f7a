// Accounts for the commits of a window: those that a hook tagged, and those that none saw.
import { adapterNamed } from "../adapters/all.ts";
import { stat } from "../base/files.ts";
import { plural } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { record } from "../journal/append.ts";
import { addLinks } from "../links/store.ts";
import { type AgentCall, shellCommands } from "./call.ts";
import { runsGitHooks } from "./git_hooks.ts";
import { contextOf } from "./journal.ts";
import { commitEvent, commitsMade, type Move, movesOf } from "./moves.ts";
import { carryLinks } from "./rewrites.ts";
import { updateState } from "./state.ts";
import type { Stretch } from "./window.ts";

/** Journals each commit that has the session's tag, and links each that has no tag at all. */
export async function accountFor(call: AgentCall, stretch: Stretch): Promise<void> {
  const { repository } = stretch;
  const session = call.session!.id;
  const found = await movesOf(stretch);
  const moves = stretch.to === undefined ? await notSeenBefore(call, found) : found;
  const made = await commitsMade(repository, moves);
  const context = contextOf(call, repository);
  const events = made.filter(({ sessions }) => sessions.includes(session))
    .map((move) => commitEvent(move, context));

  const untagged = made.filter(({ sessions }) => sessions.length === 0);
  const isOthers = untagged.length > 0 && await wouldHaveTagged(call, repository);
  const commits: string[] = [];
  for (const branch of new Set(isOthers ? [] : untagged.map((move) => move.branch))) {
    const links = untagged.filter((move) => move.branch === branch)
      .map(({ commit }) => ({ commit, session, agent: call.event.agent }));
    for (const { commit } of await addLinks(repository, links, "window", branch)) {
      commits.push(commit);
    }
  }
  if (commits.length > 0) {
    const reason = `no git hook tagged or linked ${plural(commits.length, "commit")}`;
    events.push({ event: "gap", reason, commits, ...context });
  }
  await record(session, ...events);
  if (stat(`${repository.commonDir}/byline/linked`)) await carryLinks(repository, moves);
}

/**
 * Whether an untagged commit is a person's, made while the agent worked: the agent's own would have
 * a tag. Under a launcher a person's would too, and a command that commits speaks for itself.
 */
async function wouldHaveTagged(call: AgentCall, { root }: Repository): Promise<boolean> {
  const { event, session, protocol } = call;
  const commits = shellCommands(event).some(({ command }) =>
    /\bgit\b/.test(command) && /\b(commit|merge|revert|pull)\b/.test(command)
  );
  if (commits || session!.source !== "agent" || protocol.gitHooksOff) return false;
  return !!adapterNamed(event.agent)!.sessionVariables && await runsGitHooks(root, false);
}

/** Moves that were found by their dates are found again after each command. */
async function notSeenBefore(call: AgentCall, moves: Move[]): Promise<Move[]> {
  if (moves.length === 0) return [];
  return await updateState(call, (state) => {
    const seen = new Set(state.dated);
    state.dated = moves.map(({ commit }) => commit);
    return moves.filter(({ commit }) => !seen.has(commit));
  });
}

import { stat } from "../base/files.ts";
import { reflogEnd } from "../git/reflog.ts";
import { repositoryAt } from "../git/repository.ts";
import { record } from "../journal/append.ts";
import { readJournal } from "../journal/read.ts";
import { notedWorkTrees } from "../journal/work_trees.ts";
import { commitEvent, commitsMade, movesOf } from "./moves.ts";

/** Journals the commits with a session's tag that no agent's hook saw being made. */
export async function recordUnseenCommits(id: string): Promise<void> {
  const known = new Set<string>();
  for (const entry of readJournal(id)) {
    if (entry.event === "commit") known.add(entry["vcs.ref.head.revision"]);
  }
  for (const root of notedWorkTrees(id)) {
    const repository = stat(root) && repositoryAt(root);
    if (!repository) continue;
    const moves = await movesOf({ repository, to: await reflogEnd(repository), since: 0 });
    const unseen = (await commitsMade(repository, moves.filter(({ commit }) => !known.has(commit))))
      .filter(({ sessions }) => sessions.includes(id));
    for (const { commit } of unseen) known.add(commit);
    await record(id, ...unseen.map((move) => commitEvent(move, { repository: repository.root })));
  }
}

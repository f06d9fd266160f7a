import { readText } from "../base/files.ts";
import { git } from "../git/run.ts";
import { pendingFixups } from "./commit.ts";
import { sessionsIn } from "./tag.ts";

/** The sessions of the commits that this one replaces: by amend, fixup, squash or `merge --squash`. */
export async function foldedSessions(
  gitDir: string,
  amend: boolean,
  own: string,
): Promise<string[]> {
  const fixups = pendingFixups(gitDir);
  // Whatever message is given, git keeps its own list of a squashed merge's commits, newest first.
  const squashed = readText(`${gitDir}/SQUASH_MSG`)?.match(/(?<=^commit )[0-9a-f]{40,64}\b/gm) ??
    [];
  const commits = [...amend || fixups.length > 0 ? ["HEAD"] : [], ...fixups, ...squashed.reverse()];
  if (commits.length === 0) return [];
  const messages = await git(
    ["rev-list", "--no-walk=unsorted", "--ignore-missing", "--format=%x00%B%x00", "--stdin"],
    { input: `${commits.join("\n")}\n` },
  ).lines("\0");
  const ids = messages.filter((_, i) => i % 2 === 1).flatMap(sessionsIn);
  // An earlier step of a chain of fixups has already added this session, which belongs last.
  return fixups.length > 1 ? ids.filter((id) => id !== own) : ids;
}

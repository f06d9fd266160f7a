import { git } from "../git/run.ts";
import { ID_PATTERN } from "../session/id.ts";
import { TAG_KEY } from "../trailer/tag.ts";
import type { Link } from "./format.ts";
import { readLinks } from "./store.ts";

/** What the repository itself says about one commit's sessions. */
export interface CommitSessions {
  commit: string;
  /** The sessions that its message names. */
  wrote: string[];
  /** The links in its note. */
  inferred: Link[];
}

const TAG_LINE = new RegExp(
  `\\n( {4})?${TAG_KEY}[ \\t]*:[ \\t]*(${ID_PATTERN})[ \\t\\r]*(?=\\n|$)`,
  "gi",
);

/**
 * The sessions that a message says wrote it. A forge's squash joins whole messages, so a tag counts
 * on any line of its own below the subject. An indented one is a quotation, except in the list that
 * `git merge --squash` makes.
 */
export function taggedSessions(message: string): string[] {
  const ids: string[] = [];
  for (const [, indented, id = ""] of message.matchAll(TAG_LINE)) {
    const counts = !indented || /^Squashed commit of the following:$/m.test(message);
    if (counts && !ids.includes(id)) ids.push(id);
  }
  return ids;
}

/** The sessions of the commits that `git rev-list <revisions>` gives. Reads no journal. */
export async function sessionsOfRange(
  revisions: string[],
  cwd?: string,
): Promise<CommitSessions[]> {
  const args = ["rev-list", "--format=%B%x00", "--end-of-options", ...revisions, "--"];
  const found = (await git(args, { cwd }).lines("\0\n")).map((entry) => {
    const [, commit = "", message = ""] = /^commit (\w+)\n(.*)$/s.exec(entry) ?? [];
    return { commit, wrote: taggedSessions(message) };
  });
  const links = await readLinks(found.map(({ commit }) => commit), cwd);
  return found.map((entry) => ({ ...entry, inferred: links.get(entry.commit) ?? [] }));
}

import { ID_PATTERN } from "../session/id.ts";
import { TAG_KEY } from "../trailer/tag.ts";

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

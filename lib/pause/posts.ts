import { adapterNamed } from "../adapters/all.ts";
import { postsBy, postsByTool } from "../attribution/github.ts";
import { checkHeader, checkTrailer, describeFault, markHeader } from "../attribution/mark.ts";
import type { Action } from "../session/activity.ts";
import { setting } from "../session/settings.ts";
import { isKnown, OWN_MARK, type SimpleCommand } from "../shell/command.ts";
import { TAG_KEY } from "../trailer/tag.ts";
import type { Finding } from "./finding.ts";

/** Denies each post to GitHub that does not carry the session's mark. */
export async function judgePosts(
  commands: SimpleCommand[],
  calls: (Action & { kind: "mcp" })[],
  { sessionId, agent = "", cwd }: { sessionId?: string; agent?: string; cwd: string },
): Promise<Finding[]> {
  const posts = [...commands.flatMap(postsBy), ...calls.flatMap(postsByTool)];
  const denial = (problem: string, next: string): Finding[] => [
    { decision: "deny", rule: "attribution.posts", problem, next },
  ];
  if (posts.length === 0) return [];
  if (!sessionId) {
    const next = "report this to the person, and do not invent a session id";
    return denial("the session is unknown, so the post cannot be marked with it", next);
  }
  const options = { sessionUrl: await setting("sessionUrl", cwd) };
  const header = markHeader(adapterNamed(agent)?.title ?? "Agent", sessionId, options);
  return posts.flatMap(({ kind, text: written }) => {
    const text = written.replaceAll(OWN_MARK, () => header);
    const isBody = kind === "body";
    const fault = (isBody ? checkHeader : checkTrailer)(text, sessionId, options);
    if (!fault) return [];
    const [what, next] = isBody
      ? ["the body", `make this its first line: ${header}`]
      : ["the commit message", `end it with a blank line and this line: ${TAG_KEY}: ${sessionId}`];
    if (isKnown(isBody ? text.split("\n", 1)[0]! : text)) {
      return denial(`${what} ${describeFault(fault, isBody ? "header" : "trailer")}`, next);
    }
    const remedy = `give it in the command itself, or in a file that is already there, and ${next}`;
    return denial(`${what} cannot be read before the command runs`, remedy);
  });
}

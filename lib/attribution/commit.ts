import type { HookCall } from "../hook/call.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Cleanup } from "../trailer/edit.ts";

/**
 * Adds what the policy's `attribution.co_author` asks for to a message (a byte string). It comes
 * before tagging, which would take a wrong session link for a second session.
 */
export async function withAttribution(
  message: string,
  cleanup: Cleanup,
  { name, repository, session }: HookCall,
): Promise<string> {
  // Left behind in an editor, these lines would keep git from aborting on an emptied message. Git
  // sets this variable when it will open none; otherwise `commit-msg` adds them afterwards.
  const beforeEditor = name === "prepare-commit-msg" && Deno.env.get("GIT_EDITOR") !== ":";
  if (!session || beforeEditor || !(await loadPolicy(repository, session.id)).coAuthor) {
    return message;
  }
  const { creditOf, withCredit } = await import("./co_author.ts");
  return withCredit(message, await creditOf(session), cleanup);
}

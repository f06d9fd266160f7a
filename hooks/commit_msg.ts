// `prepare-commit-msg`, `commit-msg` and `applypatch-msg`: each leaves the message tagged.
import { withAttribution } from "../lib/attribution/commit.ts";
import { ifPresent, replaceFile } from "../lib/base/files.ts";
import { fromByteString, toByteString } from "../lib/base/text.ts";
import { callingGit } from "../lib/git/caller.ts";
import { gitConfig } from "../lib/git/config.ts";
import { withCommitBudget } from "../lib/hook/budget.ts";
import type { HookCall } from "../lib/hook/call.ts";
import { linkPattern } from "../lib/session/link.ts";
import { setting } from "../lib/session/settings.ts";
import { pendingCommit } from "../lib/trailer/commit.ts";
import { Draft } from "../lib/trailer/edit.ts";
import { foldedSessions } from "../lib/trailer/folded.ts";
import { blankedMessage, tagMessage } from "../lib/trailer/tag.ts";

export default async function tagCommit(call: HookCall): Promise<void> {
  const { args: [file], session } = call;
  if (!session || !file) return;
  const [caller, config] = await Promise.all([callingGit(), gitConfig()]);
  await withCommitBudget("tag", async () => {
    const message = readBytes(file) ?? "";
    const { replay, edited, amend, cleanup, template } = pendingCommit(
      call,
      message,
      caller,
      config,
    );
    const draft = new Draft(message, cleanup);
    // Git aborts on an empty message or an untouched template, and a tag would hide either.
    if (replay || draft.isEmpty || (template && draft.isUntouched(readBytes(template)))) return;

    let result = edited && call.name === "commit-msg"
      ? blankedMessage(message, cleanup)
      : undefined;
    if (result === undefined) {
      const ids = [...await foldedSessions(call.repository.gitDir, amend, session.id), session.id];
      const link = linkPattern(await setting("sessionUrl"));
      // Attribution goes first, or a wrong session link would become a second session.
      result = tagMessage(await withAttribution(message, cleanup, call), ids, { ...cleanup, link });
    }
    if (result !== message) replaceFile(file, fromByteString(result), 0o666);
  });
}

function readBytes(path: string): string | undefined {
  return ifPresent(() => toByteString(Deno.readFileSync(path)));
}

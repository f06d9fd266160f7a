// `prepare-commit-msg`, `commit-msg` and `applypatch-msg`: each leaves the message tagged.
import { withAttribution } from "../lib/attribution/commit.ts";
import { appendWhole, readByteString, replaceFile } from "../lib/base/files.ts";
import { fromByteString } from "../lib/base/text.ts";
import { callingGit } from "../lib/git/caller.ts";
import { gitConfig } from "../lib/git/config.ts";
import { withCommitBudget } from "../lib/hook/budget.ts";
import type { HookCall } from "../lib/hook/call.ts";
import { noteUnchecked } from "../lib/hook/unchecked.ts";
import { linkPattern } from "../lib/session/link.ts";
import { setting } from "../lib/session/settings.ts";
import { pendingCommit } from "../lib/trailer/commit.ts";
import { Draft } from "../lib/trailer/edit.ts";
import { foldedSessions } from "../lib/trailer/folded.ts";
import { blankedMessage, sessionsIn, tagMessage } from "../lib/trailer/tag.ts";

export default async function tagCommit(call: HookCall): Promise<void> {
  const { args: [file], session, repository } = call;
  if (!session || !file) return;
  const [caller, config] = await Promise.all([callingGit(), gitConfig()]);
  await withCommitBudget("tag", async () => {
    const message = readByteString(file) ?? "";
    const commit = pendingCommit(call, message, caller, config);
    const { amend, cleanup, template } = commit;
    if (commit.replay) return;
    const ids = [...await foldedSessions(repository.gitDir, amend, session.id), session.id];
    const draft = new Draft(message, cleanup);
    // Git aborts on an empty message or an untouched template, and a tag would hide either.
    const aborts = draft.isEmpty || (template && draft.isUntouched(readByteString(template)));
    let result = aborts ? message : undefined;
    if (commit.edited && call.name === "commit-msg") result ??= blankedMessage(message, cleanup);
    // Attribution goes first, or a wrong session link would become a second session.
    result ??= tagMessage(await withAttribution(message, cleanup, call), ids, {
      ...cleanup,
      link: linkPattern(await setting("sessionUrl")),
    });
    if (result !== message) rewrite(file, message, result);
    if (commit.unchecked && caller) {
      const all = new Set([...sessionsIn(result), ...ids]);
      noteUnchecked(repository, { gitPid: caller.pid, ids: [...all], amend });
    }
  });
}

/** Most tags go at the very end, and replacing a file makes some file systems write it to disk. */
function rewrite(file: string, before: string, after: string): void {
  if (after.startsWith(before)) appendWhole(file, fromByteString(after.slice(before.length)));
  else replaceFile(file, fromByteString(after), "umask");
}

// What an agent's event leaves in the journal.
import { stat } from "../base/files.ts";
import { basename, dirname, inside, resolve } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import type { Repository } from "../git/repository.ts";
import { promptsOnFile, record } from "../journal/append.ts";
import type { Context, JournalEvent } from "../journal/events.ts";
import { mayWrite } from "../shell/may_write.ts";
import { type AgentCall, shellCommands } from "./call.ts";

/** The fields that say whose event this is. */
export function contextOf(call: AgentCall, repository = call.repository): Context {
  const { agent, sessionId, model } = call.event;
  return { repository: repository?.root, agent, "agent.session.id": sessionId, model };
}

/** Journals that the agent's session has begun, which joins its own id to the launcher's. */
export async function recordStart(call: AgentCall): Promise<void> {
  const { lastValue, readConfigFiles } = await import("../git/config_files.ts");
  const url = call.repository && lastValue(readConfigFiles(call.repository), "remote.origin.url");
  await record(call.session!.id, {
    event: "session.start",
    "vcs.repository.url.full": url?.replace(/\?.*/s, ""),
    ...contextOf(call),
  });
}

/** Journals a prompt, a tool that ran or the session's end. */
export async function recordEvent(call: AgentCall): Promise<void> {
  const { phase, prompt, tool, reason } = call.event;
  const add = (event: JournalEvent): Promise<void> =>
    record(call.session!.id, { ...event, ...contextOf(call) });
  if (phase === "end") await add({ event: "session.end", reason });
  if (phase === "prompt" && prompt) {
    const wanted = call.options.includes("--prompts") || stat(promptsOnFile());
    if (wanted) await add({ event: "prompt", summary: prompt.trim() });
  }
  if (phase !== "after" || !tool) return;
  const files = await filesWritten(call);
  await add({
    event: "tool",
    tool,
    command: shellCommands(call.event).map(({ command }) => command).join("\n") || undefined,
    files: files.length > 0 ? files.map((file) => shown(file, call.repository)) : undefined,
  });
  if (files.length === 0) return;
  const { recordWrites } = await import("../links/writes.ts");
  recordWrites(call.session!.id, call.event.agent, files);
}

async function filesWritten({ event }: AgentCall): Promise<string[]> {
  // An edit that failed wrote nothing, but a command may have got part of the way.
  let files = event.actions.flatMap((action) =>
    action.kind === "write" && !event.failed ? action.paths.map((p) => resolve(event.cwd, p)) : []
  );
  for (const { command, cwd } of shellCommands(event)) {
    if (!mayWrite(command)) continue;
    const { writtenFiles } = await import("../shell/writes.ts");
    files = files.concat(await writtenFiles(command, cwd));
  }
  return [...new Set(files)];
}

function shown(file: string, repository: Repository | undefined): string {
  if (!repository) return file;
  return inside(repository.root, file) ??
    inside(repository.root, `${realPath(dirname(file))}/${basename(file)}`) ?? file;
}

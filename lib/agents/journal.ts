// What an agent's event leaves in the journal.
import { stat } from "../base/files.ts";
import { basename, dirname, inside, resolve } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import type { Repository } from "../git/repository.ts";
import { promptsOnFile, record } from "../journal/append.ts";
import type { Context, JournalEvent } from "../journal/events.ts";
import type { AgentEvent } from "../session/activity.ts";
import { mayWrite } from "../shell/may_write.ts";
import { type AgentCall, shellCommands } from "./call.ts";

/** The fields that say whose event this is. */
export function contextOf(call: AgentCall, repository = call.repository): Context {
  const { agent, sessionId, model } = call.event;
  return { repository: repository?.root, agent, "agent.session.id": sessionId, model };
}

/** Journals that the agent's session has begun, which joins its own id to the launcher's. */
export async function recordStart(call: AgentCall): Promise<void> {
  const { readConfigFiles } = await import("../git/config_files.ts");
  const url = call.repository && readConfigFiles(call.repository).get("remote.origin.url");
  await record(call.session!.id, {
    event: "session.start",
    "vcs.repository.url.full": url?.replace(/\?.*/s, ""),
    ...contextOf(call),
  });
}

/** Journals a prompt, a tool that ran or the session's end. `foreseen` are a command's files. */
export async function recordEvent(call: AgentCall, foreseen?: string[]): Promise<void> {
  const { phase, prompt, tool, reason, failed } = call.event;
  const add = (event: JournalEvent): Promise<void> =>
    record(call.session!.id, { ...event, ...contextOf(call) });
  if (phase === "end") await add({ event: "session.end", reason });
  if (phase === "prompt" && prompt) {
    const wanted = call.options.includes("--prompts") || stat(promptsOnFile());
    if (wanted) await add({ event: "prompt", summary: prompt.trim() });
  }
  if (phase !== "after" || !tool) return;
  // An edit that failed wrote nothing, but a command may have got part of the way.
  const edited = failed ? [] : editedFiles(call.event);
  const files = [...new Set(edited.concat(foreseen ?? await shellWrites(call.event)))];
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

/** The files that an event's shell commands plainly write. */
export async function shellWrites(event: AgentEvent): Promise<string[]> {
  const commands = shellCommands(event).filter(({ command }) => mayWrite(command));
  if (commands.length === 0) return [];
  const { writtenFiles } = await import("../shell/writes.ts");
  return (await Promise.all(commands.map(({ command, cwd }) => writtenFiles(command, cwd)))).flat();
}

function editedFiles({ actions, cwd }: AgentEvent): string[] {
  return actions.flatMap((action) => action.kind === "write" ? action.paths : [])
    .map((path) => resolve(cwd, path));
}

function shown(file: string, repository: Repository | undefined): string {
  if (!repository) return file;
  return inside(repository.root, file) ??
    inside(repository.root, `${realPath(dirname(file))}/${basename(file)}`) ?? file;
}

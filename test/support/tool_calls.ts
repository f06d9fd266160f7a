import { EXECUTABLE, type Repo } from "./sandbox.ts";

/** Asks the executable about a tool call, as Claude Code does. Nothing runs the call itself. */
export async function askAbout(repo: Repo, tool: string, input: unknown, fields = {}) {
  const payload = { session_id: "own-id", cwd: `${repo.path}`, hook_event_name: "PreToolUse" };
  const reply = await repo.must([EXECUTABLE, "agent", "claude", "PreToolUse"], {
    input: JSON.stringify({ ...payload, tool_name: tool, tool_input: input, ...fields }),
  });
  const output = reply ? JSON.parse(reply).hookSpecificOutput : {};
  return { decision: output.permissionDecision, reason: output.permissionDecisionReason };
}

/** The same for a shell command. */
export function askToRun(repo: Repo, command: string, fields = {}) {
  return askAbout(repo, "Bash", { command }, fields);
}

/** Commits a policy on the default branch, with byline's own work off. */
export function commitPolicy(repo: Repo, text: string) {
  return repo.unhooked.commit("Add a policy", { "byline.yml": text });
}

// Plays an agent's part: recorded payloads, moved to a test's own repository.
import { expect } from "vitest";
import { EXECUTABLE, type Place, PROJECT } from "./sandbox.ts";

export const PAYLOADS = PROJECT.join("test/fixtures/payloads");

/** A recorded payload, such as `claude/PreToolUse.Write`, as if it came from `folder`. */
export function recorded(name: string, folder = "/workspace/repo") {
  const text = PAYLOADS.join(`${name}.json`).readTextSync();
  return JSON.parse(text.replaceAll("/workspace/repo", folder));
}

/** Sends one event, and gives the reply that was printed as well as the raw result. */
export async function send(
  place: Place,
  agent: string,
  event: string,
  payload: unknown,
  ...options: string[]
) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  const { code, stdout, stderr } = await place.run(
    [EXECUTABLE, "agent", agent, event, ...options],
    { input },
  );
  return { code, stderr, reply: stdout ? JSON.parse(stdout) : undefined };
}

/** Sends a recorded payload as the event that it was recorded for, with some fields changed. */
export function replay(place: Place, name: string, changes: object = {}, ...options: string[]) {
  const [, agent, event] = /^(\w+)\/(\w+)/.exec(name)!;
  return send(place, agent, event, { ...recorded(name, `${place.path}`), ...changes }, ...options);
}

export const SILENT = { code: 0, stderr: "", reply: undefined };
export const running = (command) => ({ tool_input: { command } });
export const events = (box, kind, id?) => box.journal(id).filter(({ event }) => event === kind);

export const HOOKS_OFF = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "core.hooksPath",
  GIT_CONFIG_VALUE_0: "",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** Runs a command as Gemini CLI does: between its two events, with git's hooks off. */
export async function geminiRuns(repo, command) {
  const { reply } = await replay(repo, "gemini/BeforeTool", running(command));
  if (reply) return reply;
  await repo.sh(command, { env: HOOKS_OFF });
  expect(await replay(repo, "gemini/AfterTool", running(command))).toEqual(SILENT);
}

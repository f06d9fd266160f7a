// The shapes of payloads, replies and settings that several agents share.
import type { Decision } from "../session/activity.ts";
import { text, toolCall, type Tools } from "./actions.ts";
import type { ConfigFile, JsonEntry, Payload, Phase, Reading, Reply, Wiring } from "./adapter.ts";

/** The usual names of the events. */
export const COMMON_EVENTS: Record<string, Phase> = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before",
  PostToolUse: "after",
  Stop: "stop",
  SessionEnd: "end",
};

/** Reads the usual payload, whose fields are in snake case. */
export function readCommon(
  payload: Payload,
  tools: Tools,
  mcpName = /^mcp__(?<server>.+?)__(?<tool>.+)/,
): Reading {
  return {
    sessionId: text(payload.session_id),
    model: text(payload.model),
    cwd: text(payload.cwd),
    prompt: text(payload.prompt),
    reason: text(payload.reason),
    again: payload.stop_hook_active,
    ...toolCall(tools, mcpName, payload.tool_name, payload.tool_input),
  };
}

/** The usual reply. It has no key to spare: one unknown key can make an agent drop a denial. */
export function replyCommon(decision: Decision, hookEventName: string): Reply | undefined {
  const specific = (fields: object): Reply => ({
    json: { hookSpecificOutput: { hookEventName, ...fields } },
  });
  switch (decision.kind) {
    case "sendBack":
      return { json: { decision: "block", reason: decision.reason } };
    case "context":
      return specific({ additionalContext: decision.text });
    case "rewrite":
      return specific({ tool_input: { command: decision.command } });
    default:
      return specific({
        permissionDecision: decision.kind,
        permissionDecisionReason: decision.reason,
      });
  }
}

/** How long each moment may take. A pause can wait for a person, and a stop runs the checks. */
const SECONDS: Record<Phase, number> = {
  start: 30,
  prompt: 30,
  before: 900,
  after: 30,
  stop: 900,
  end: 3,
};

/** One entry in the list of each event, under `hooks`. */
export function hookEntries(
  events: Record<string, Phase>,
  item: (event: string, seconds: number) => unknown,
  under = ["hooks"],
): JsonEntry[] {
  return Object.entries(events).map(([event, phase]) => ({
    at: [...under, event],
    item: item(event, SECONDS[phase]),
  }));
}

/** Entries that are groups of commands. With no matcher, a group sees every tool. */
export function groupedHooks(
  events: Record<string, Phase>,
  wiring: Wiring,
  { perSecond = 1, under = ["hooks"] } = {},
): JsonEntry[] {
  return hookEntries(events, (event, seconds) => ({
    hooks: [{ type: "command", command: wiring.command(event), timeout: seconds * perSecond }],
  }), under);
}

/** The entry that registers `byline mcp`. */
export function mcpServer(wiring: Wiring, more: object = {}, key = "mcpServers"): JsonEntry {
  return { at: [key, "byline"], value: { command: wiring.program, args: ["mcp"], ...more } };
}

/** A JSON file with hooks in it; none without a path. */
export function hooksFile(
  path: string | undefined,
  entries: JsonEntry[],
  required?: Record<string, unknown>,
): ConfigFile[] {
  return path ? [{ path, format: "json", entries, required }] : [];
}

/** A JSON file that only registers the MCP server; none without a path. */
export function mcpFile(path: string | undefined, entry: JsonEntry): ConfigFile[] {
  return path ? [{ path, format: "json", entries: [entry], mcp: true }] : [];
}

/** The first line of a script that is wholly byline's, after the comment sign. */
export const SCRIPT_MARK = "Written by 'byline agents install', which may replace it.";

/** Variables that agents leak, and that can end the runtime before byline's code runs. */
export const RUNTIME_HAZARDS = ["NODE_OPTIONS", "NODE_CHANNEL_FD", "DENO_V8_FLAGS"];

/** A plugin in JavaScript. `body` may call `byline(event, payload)`, which never throws. */
export function plugin(path: string, agent: string, wiring: Wiring, body: string): ConfigFile {
  const text = `// ${SCRIPT_MARK}
import { execFile } from "node:child_process";

function byline(event, payload) {
  return new Promise((resolve) => {
    const args = ["agent", "${agent}", event, ...${JSON.stringify(wiring.options)}];
    const { ${RUNTIME_HAZARDS.join(", ")}, ...env } = process.env;
    const child = execFile(${
    JSON.stringify(wiring.program)
  }, args, { env }, (_, out) => resolve(out));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).then(JSON.parse).catch(() => undefined);
}
${body}`;
  return { path, format: "script", text };
}

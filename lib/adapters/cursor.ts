import { decoded, fetches, mcp, patch, reads, shell, text, type Tools, writes } from "./actions.ts";
import type { Adapter, Payload, Protocol, Reading } from "./adapter.ts";
import { hookEntries, hooksFile, mcpFile, mcpServer, readCommon } from "./dialect.ts";

const write: Tools[string] = (input) => writes(input.file_path ?? input.path);

const TOOLS: Tools = {
  Shell: (input) => shell(input.command, input.working_directory),
  Read: (input) => reads(input.file_path ?? input.path),
  Write: write,
  StrReplace: write,
  Delete: write,
  ApplyPatch: patch,
  WebFetch: (input) => fetches(input.url),
};

/** The general events leave out the tools that have an event of their own, where it can ask. */
const MATCHERS: Record<string, string> = {
  preToolUse: "Read|Write|StrReplace|Delete|ApplyPatch|WebFetch",
  postToolUse: "Read|Delete|ApplyPatch|WebFetch",
};

function ownEvent(payload: Payload, event: string): Reading | undefined {
  if (event.endsWith("ShellExecution")) return { tool: "Shell", actions: shell(payload.command) };
  if (event === "afterFileEdit") return { tool: "Write", actions: writes(payload.file_path) };
  if (event.endsWith("MCPExecution")) {
    return { actions: mcp(undefined, payload.tool_name, decoded(payload.tool_input)) };
  }
}

const protocol: Protocol = {
  events: {
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before",
    beforeShellExecution: "before",
    beforeMCPExecution: "before",
    postToolUse: "after",
    afterShellExecution: "after",
    afterMCPExecution: "after",
    afterFileEdit: "after",
    stop: "stop",
    sessionEnd: "end",
  },
  read: (payload, event) => ({
    ...readCommon(payload, TOOLS, /^MCP:(?<tool>.+)/),
    ...ownEvent(payload, event),
    sessionId: text(payload.conversation_id ?? payload.session_id),
    // Hooks of the user and the system run in their own folder, not the project's.
    cwd: text(payload.cwd) ?? text(payload.workspace_roots?.[0]),
    // A run that the person aborted is not sent back.
    again: payload.loop_count > 0 || (payload.status ?? "completed") !== "completed",
  }),
  reply(decision) {
    if (decision.kind === "rewrite") return undefined;
    if (decision.kind === "context") return { json: { additional_context: decision.text } };
    const { kind, reason } = decision;
    if (kind === "sendBack") return { json: { followup_message: reason } };
    return { json: { permission: kind, user_message: reason, agent_message: reason } };
  },
  asksOn: ["beforeShellExecution", "beforeMCPExecution"],
  contextAt: "start",
  guest: { host: "claude", sent: (payload) => "cursor_version" in payload },
};

const FOLDERS = { project: ".cursor", user: "~/.cursor", system: "/etc/cursor" };

/** Cursor: the editor and its CLI. */
export const cursor: Adapter = {
  name: "cursor",
  title: "Cursor",
  aliases: ["cursor-agent"],
  markers: ["CURSOR_AGENT"],
  sessionVariables: ["CURSOR_CONVERSATION_ID"],
  emails: ["cursoragent@cursor.com"],
  footers: [/^Made(?: with|-with:) \[?Cursor\b/m],
  signs: { programs: ["cursor", "cursor-agent"], paths: [".cursor", ".cursorrules", "~/.cursor"] },
  protocol,
  files: (scope, wiring) => [
    ...hooksFile(
      `${FOLDERS[scope]}/hooks.json`,
      hookEntries(protocol.events, (event, timeout) => ({
        command: wiring.command(event),
        ...MATCHERS[event] && { matcher: MATCHERS[event] },
        timeout,
      })),
      { version: 1 },
    ),
    ...mcpFile(scope === "system" ? undefined : `${FOLDERS[scope]}/mcp.json`, mcpServer(wiring)),
  ],
};

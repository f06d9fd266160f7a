import { fetches, reads, shell, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import {
  COMMON_EVENTS,
  groupedHooks,
  hooksFile,
  mcpFile,
  mcpServer,
  readCommon,
  replyCommon,
} from "./dialect.ts";

const TOOLS: Tools = {
  Bash: (input) => shell(input.command),
  Read: (input) => reads(input.file_path),
  Grep: (input) => reads(input.path),
  Write: (input) => writes(input.file_path),
  Edit: (input) => writes(input.file_path),
  MultiEdit: (input) => writes(input.file_path),
  NotebookEdit: (input) => writes(input.notebook_path),
  WebFetch: (input) => fetches(input.url),
};

const protocol: Protocol = {
  // A command that exits non-zero fires only the failure event, and may still have committed.
  events: { ...COMMON_EVENTS, PostToolUseFailure: "after" },
  read: (payload, event) => ({
    ...readCommon(payload, TOOLS),
    failed: event === "PostToolUseFailure",
  }),
  reply: replyCommon,
  asksOn: ["PreToolUse"],
  contextAt: "start",
};

const SETTINGS = {
  project: ".claude/settings.json",
  user: "~/.claude/settings.json",
  system: "/etc/claude-code/managed-settings.d/byline.json",
};

// A managed list of servers would shut out every other server, so there is none for the system.
const SERVERS = { project: ".mcp.json", user: "~/.claude.json", system: undefined };

/** Claude Code. */
export const claude: Adapter = {
  name: "claude",
  title: "Claude Code",
  aliases: ["claude_code", "claude-code"],
  markers: ["CLAUDECODE"],
  sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
  emails: ["noreply@anthropic.com"],
  sessionTrailer: "Claude-Session",
  sessionUrlPattern: /https:\/\/claude\.ai\/code\/(session_\w+)/,
  sessionUrl() {
    const id = /^(?:cse|session)_(\w+)$/.exec(Deno.env.get("CLAUDE_CODE_REMOTE_SESSION_ID") ?? "");
    return id ? `https://claude.ai/code/session_${id[1]}` : undefined;
  },
  footers: [/^\W{0,8}Generated (?:with|by) \[?Claude Code\b/m],
  signs: { programs: ["claude"], paths: [".claude", "CLAUDE.md", "~/.claude"] },
  protocol,
  files: (scope, wiring) => [
    ...hooksFile(SETTINGS[scope], groupedHooks(protocol.events, wiring)),
    ...mcpFile(SERVERS[scope], mcpServer(wiring)),
  ],
  advice: { system: "its MCP server can be registered only with '--scope user' or 'project'" },
};

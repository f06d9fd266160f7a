import { fetches, patch, reads, shell, text, toolCall, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import { hookEntries, hooksFile, mcpFile, mcpServer, readCommon, replyCommon } from "./dialect.ts";

const OWN_TOOLS = {
  bash: (input) => shell(input.command),
  view: (input) => reads(input.path),
  create: (input) => writes(input.path),
  edit: (input) => typeof input === "string" ? patch(input) : writes(input.path),
  apply_patch: patch,
  web_fetch: (input) => fetches(input.url),
} satisfies Tools;

// As a guest it sends its host's names for the tools, with its own fields.
const { bash: Bash, view: Read, create: Write, edit: Edit, web_fetch: WebFetch } = OWN_TOOLS;
const TOOLS: Tools = { ...OWN_TOOLS, Bash, Read, Write, Edit, WebFetch };

/** `<server>-<tool>`, where either may hold a dash of its own. */
const MCP_NAME = /^(?<tool>.+-.+)/;

const protocol: Protocol = {
  events: {
    sessionStart: "start",
    userPromptSubmitted: "prompt",
    preToolUse: "before",
    postToolUse: "after",
    agentStop: "stop",
    sessionEnd: "end",
  },
  read: (payload) => ({
    ...readCommon(payload, TOOLS, MCP_NAME),
    ...payload.toolName && toolCall(TOOLS, MCP_NAME, payload.toolName, payload.toolArgs),
    sessionId: text(payload.sessionId ?? payload.session_id),
    failed: payload.toolResult?.resultType === "failure",
  }),
  reply(decision, event) {
    if (decision.kind === "context") return { json: { additionalContext: decision.text } };
    if (decision.kind !== "deny" && decision.kind !== "ask") return replyCommon(decision, event);
    return {
      json: { permissionDecision: decision.kind, permissionDecisionReason: decision.reason },
    };
  },
  asksOn: ["preToolUse"],
  contextAt: "start",
  // Its variables would also reach a host that was started from its shell.
  guest: {
    host: "claude",
    sent: (payload) =>
      "timestamp" in payload && (!payload.transcript_path || !!payload.stop_reason),
  },
};

const HOOKS = {
  project: ".github/hooks/byline.json",
  user: "~/.copilot/hooks/byline.json",
  system: "/etc/github-copilot/policy.d/byline.json",
};
const SERVERS = {
  project: ".github/mcp.json",
  user: "~/.copilot/mcp-config.json",
  system: undefined,
};

/** GitHub Copilot: the CLI and the coding agent. */
export const copilot: Adapter = {
  name: "copilot",
  title: "GitHub Copilot",
  aliases: ["copilot_cli", "vscode_copilot", "github-copilot"],
  markers: ["COPILOT_CLI", "COPILOT_AGENT_PROMPT"],
  sessionVariables: ["COPILOT_AGENT_SESSION_ID"],
  emails: [
    "223556219+copilot@users.noreply.github.com",
    "198982749+copilot@users.noreply.github.com",
    "175728472+copilot@users.noreply.github.com",
    "copilot@github.com",
  ],
  sessionTrailer: "Agent-Logs-Url",
  sessionUrlPattern: /https:\/\/github\.com\/[\w.-]+\/[\w.-]+\/sessions\/([\w-]+)/,
  signs: {
    programs: ["copilot"],
    paths: [".github/hooks", ".github/copilot-instructions.md", "~/.copilot"],
  },
  protocol,
  files: (scope, wiring) => [
    ...hooksFile(
      HOOKS[scope],
      hookEntries(protocol.events, (event, timeoutSec) => {
        return { type: "command", bash: wiring.command(event), timeoutSec };
      }),
      { version: 1 },
    ),
    ...mcpFile(SERVERS[scope], mcpServer(wiring, { type: "local", tools: ["*"] })),
  ],
  advice: { project: "it runs these hooks only in a folder that you trust" },
};

import { fetches, mcp, patch, reads, shell, text, type Tools, writes } from "./actions.ts";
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

const write: Tools[string] = (input) =>
  writes(input.file_path ?? input.notebook_path ?? input.path);

const TOOLS: Tools = {
  exec: (input) => shell(input.command),
  read: (input) => reads(input.file_path ?? input.path),
  write,
  edit: write,
  notebook_edit: write,
  apply_patch: patch,
  webfetch: (input) => fetches(input.url),
  mcp_call_tool: (input) => mcp(input.server_name, input.tool_name, input.arguments),
};

const protocol: Protocol = {
  // One event name that it does not know disables the whole file.
  events: COMMON_EVENTS,
  read: (payload) => ({
    ...readCommon(payload, TOOLS),
    cwd: text(payload.cwd) ?? Deno.env.get("DEVIN_PROJECT_DIR"),
  }),
  reply: (decision, event) =>
    decision.kind === "deny"
      ? { json: { decision: "block", reason: decision.reason } }
      : replyCommon(decision, event),
  contextAt: "start",
  guest: {
    host: "claude",
    sent: (payload) => Deno.env.has("DEVIN_PROJECT_DIR") && !payload.transcript_path,
  },
};

/** Devin's CLI. */
export const devin: Adapter = {
  name: "devin",
  title: "Devin",
  aliases: ["devin-cli"],
  emails: ["158243242+devin-ai-integration[bot]@users.noreply.github.com"],
  footers: [/^\W{0,8}Link to Devin (?:run|session)\b/im, /^\W{0,8}Generated with \[Devin\]/m],
  signs: { programs: ["devin"], paths: [".devin", "~/.config/devin"] },
  protocol,
  files(scope, wiring) {
    if (scope === "system") return [];
    const [folder, name, under] = scope === "user"
      ? ["~/.config/devin", "config.json", ["hooks"]]
      : [".devin", "hooks.v1.json", []];
    return [
      ...hooksFile(`${folder}/${name}`, groupedHooks(COMMON_EVENTS, wiring, { under })),
      ...mcpFile(`${folder}/mcp_config.json`, mcpServer(wiring)),
    ];
  },
};

import { fetches, list, mcp, reads, shell, text, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import { groupedHooks, hooksFile, mcpServer, readCommon, replyCommon } from "./dialect.ts";

const TOOLS: Tools = {
  run_shell_command: (input) => shell(input.command, input.dir_path),
  read_file: (input) => reads(input.file_path),
  read_many_files: (input) => reads(...list(input.include)),
  write_file: (input) => writes(input.file_path),
  replace: (input) => writes(input.file_path),
  web_fetch: (input) => fetches(input.url, ...text(input.prompt)?.match(/https?:\/\/\S+/gi) ?? []),
};

// Told to ask, it hangs when there is no terminal.
const protocol: Protocol = {
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    // No other event names the model.
    BeforeModel: "prompt",
    BeforeTool: "before",
    AfterTool: "after",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
  read(payload) {
    const { mcp_context: server, llm_request: request, tool_response: response } = payload;
    const common = readCommon(payload, TOOLS);
    return {
      ...common,
      ...server && { actions: mcp(server.server_name, server.tool_name, payload.tool_input) },
      model: text(request?.model),
      prompt: common.prompt?.replace(/^<hook_context>[^]*?<\/hook_context>\s*/, ""),
      failed: Boolean(response?.error),
    };
  },
  reply: (decision, event) =>
    decision.kind === "deny"
      ? { json: { decision: "deny", reason: decision.reason } }
      : replyCommon(decision, event),
  contextAt: "start",
  gitHooksOff: true,
};

const FOLDERS = { project: ".gemini", user: "~/.gemini", system: "/etc/gemini-cli" };

/** Google's Gemini CLI. */
export const gemini: Adapter = {
  name: "gemini",
  title: "Gemini CLI",
  aliases: ["gemini_cli", "gemini-cli"],
  markers: ["GEMINI_CLI"],
  // Its shell has this only in a command that byline rewrote.
  sessionVariables: ["GEMINI_SESSION_ID"],
  emails: ["218195315+gemini-cli@users.noreply.github.com"],
  signs: { programs: ["gemini"], paths: [".gemini", "GEMINI.md", "~/.gemini"] },
  protocol,
  files: (scope, wiring) =>
    hooksFile(`${FOLDERS[scope]}/settings.json`, [
      ...groupedHooks(protocol.events, wiring, { perSecond: 1000 }),
      mcpServer(wiring),
    ]),
  advice: { project: "it runs these hooks only in a folder that you trust" },
};

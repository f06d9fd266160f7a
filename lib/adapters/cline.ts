import {
  decoded,
  fetches,
  list,
  patch,
  reads,
  shell,
  text,
  toolCall,
  type Tools,
  writes,
} from "./actions.ts";
import type { Adapter, ConfigFile, Protocol } from "./adapter.ts";
import { mcpFile, mcpServer, SCRIPT_MARK } from "./dialect.ts";

const write: Tools[string] = (input) => writes(input.path);

// Its parameters are all text: a list comes as JSON.
const TOOLS: Tools = {
  run_commands: (input) =>
    list(decoded(input.commands)).flatMap((one) => shell(one?.command ?? one)),
  read_files: (input) => reads(...list(decoded(input.files)).map((file) => file?.path ?? file)),
  editor: write,
  apply_patch: patch,
  fetch_web_content: (input) => fetches(...list(decoded(input.requests)).map((one) => one?.url)),
  // The editor extension's names.
  execute_command: (input) => shell(input.command),
  read_file: (input) => reads(input.path),
  write_to_file: write,
  replace_in_file: write,
  web_fetch: (input) => fetches(input.url),
};

const protocol: Protocol = {
  events: {
    TaskStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PostToolUse: "after",
    TaskComplete: "stop",
    SessionShutdown: "end",
  },
  read(payload) {
    const call = payload.preToolUse ?? payload.postToolUse;
    const input = (payload.tool_call ?? payload.tool_result)?.input ?? call?.parameters;
    return {
      sessionId: text(payload.taskId),
      model: text(payload.model?.slug),
      cwd: text(payload.workspaceRoots?.[0]),
      prompt: text(payload.userPromptSubmit?.prompt),
      failed: call?.success === false,
      ...toolCall(TOOLS, /^(?<server>.+?)__(?<tool>.+)/, call?.toolName, input),
    };
  },
  reply(decision) {
    if (decision.kind === "deny") return { json: { cancel: true, errorMessage: decision.reason } };
    if (decision.kind === "context") return { json: { contextModification: decision.text } };
  },
  contextAt: "after",
  patienceSeconds: 25,
};

// Both the CLI and the editor extension read these.
const HOOKS = { project: ".clinerules/hooks", user: "~/Documents/Cline/Hooks" };

const ENABLE = "in the editor, turn on 'Enable Hooks' in its feature settings";

/** Cline. A denial ends its run, and it cannot be sent back. */
export const cline: Adapter = {
  name: "cline",
  title: "Cline",
  markers: ["CLINE_CONNECTOR_CLI_LAUNCH"],
  signs: { programs: ["cline"], paths: [".clinerules", ".cline", "~/.cline", "~/Documents/Cline"] },
  protocol,
  files(scope, wiring) {
    if (scope === "system") return [];
    const scripts = Object.keys(protocol.events).map((event): ConfigFile => ({
      path: `${HOOKS[scope]}/${event}`,
      format: "script",
      text: `#!/bin/sh\n# ${SCRIPT_MARK}\n${wiring.command(event)}\n`,
      executable: true,
    }));
    const servers = scope === "user" ? "~/.cline/data/settings/cline_mcp_settings.json" : undefined;
    return [...scripts, ...mcpFile(servers, mcpServer(wiring))];
  },
  advice: { project: ENABLE, user: ENABLE },
};

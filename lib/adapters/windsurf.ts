import { mcp, reads, shell, text, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import { hookEntries, hooksFile, mcpFile, mcpServer } from "./dialect.ts";

const TOOLS: Tools = {
  run_command: (info) => shell(info.command_line),
  read_code: (info) => reads(info.file_path),
  write_code: (info) => writes(info.file_path),
  mcp_tool_use: (info) => mcp(info.mcp_server_name, info.mcp_tool_name, info.mcp_tool_arguments),
};

const protocol: Protocol = {
  events: {
    pre_user_prompt: "prompt",
    ...Object.fromEntries(
      Object.keys(TOOLS).flatMap((tool) => [[`pre_${tool}`, "before"], [`post_${tool}`, "after"]]),
    ),
    post_cascade_response: "stop",
  },
  read(payload, event) {
    const info = payload.tool_info ?? {};
    const tool = event.replace(/^(pre|post)_/, "");
    return {
      sessionId: text(payload.trajectory_id),
      model: text(payload.model_name),
      cwd: text(info.cwd),
      prompt: text(info.user_prompt),
      ...TOOLS[tool] && { tool, actions: TOOLS[tool](info) },
    };
  },
  reply: (decision) => decision.kind === "deny" ? { refusal: decision.reason } : undefined,
  patienceSeconds: 25,
};

/** Windsurf, also sold as Devin Desktop. It can be refused, and told nothing else. */
export const windsurf: Adapter = {
  name: "windsurf",
  title: "Windsurf",
  aliases: ["devin-desktop"],
  signs: { programs: ["windsurf"], paths: [".windsurf", ".windsurfrules", "~/.codeium/windsurf"] },
  protocol,
  files(scope, wiring) {
    // Where the newer file exists, the older one is not read.
    const either = (newer: string, older: string): string =>
      wiring.read(newer) === undefined ? older : newer;
    const hooks = {
      project: () => either(".devin/hooks.json", ".windsurf/hooks.json"),
      user: () => "~/.codeium/windsurf/hooks.json",
      system: () => either("/etc/devin/hooks.json", "/etc/windsurf/hooks.json"),
    };
    const entries = hookEntries(protocol.events, (event) => ({ command: wiring.command(event) }));
    const servers = scope === "user" ? "~/.codeium/windsurf/mcp_config.json" : undefined;
    return [...hooksFile(hooks[scope](), entries), ...mcpFile(servers, mcpServer(wiring))];
  },
};

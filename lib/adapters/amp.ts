import { fetches, patch, reads, shell, text, toolCall, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import { mcpFile, mcpServer, plugin } from "./dialect.ts";

const run: Tools[string] = (input) => shell(input.command ?? input.cmd, input.workdir ?? input.cwd);

const TOOLS: Tools = {
  shell_command: run,
  Bash: run,
  Read: (input) => reads(input.path),
  create_file: (input) => writes(input.path),
  edit_file: (input) => writes(input.path),
  apply_patch: patch,
  read_web_page: (input) => fetches(input.url),
};

const protocol: Protocol = {
  events: {
    "session.start": "start",
    "agent.start": "prompt",
    "tool.call": "before",
    "tool.result": "after",
    "agent.end": "stop",
  },
  read: (payload) => ({
    sessionId: text(payload.thread?.id),
    cwd: text(payload.cwd),
    prompt: text(payload.message),
    failed: payload.status === "error",
    ...toolCall(TOOLS, /^mcp__(?<server>.+?)__(?<tool>.+)/, payload.tool, payload.input),
  }),
  reply(decision) {
    if (decision.kind === "context") return { json: { message: { content: decision.text } } };
    if (decision.kind === "rewrite") return undefined;
    return decision.kind === "sendBack"
      ? { json: { action: "continue", userMessage: decision.reason } }
      : { json: { action: "reject-and-continue", message: decision.reason } };
  },
  contextAt: "prompt",
  patienceSeconds: 25,
};

const PLUGIN = `
export default function (amp) {
  for (const name of ${JSON.stringify(Object.keys(protocol.events))}) {
    amp.on(name, async ({ thread, message, tool, input, status }) => {
      const root = amp.system?.workspaceRoot;
      const cwd = root ? amp.helpers.filePathFromURI(root) : process.cwd();
      const payload = { thread: { id: thread?.id }, cwd, message, tool, input, status };
      // A tool call must be answered, and this is Amp's word for no objection.
      return (await byline(name, payload)) ?? (name === "tool.call" ? { action: "allow" } : undefined);
    });
  }
}
`;

/** Amp, through a plugin. */
export const amp: Adapter = {
  name: "amp",
  title: "Amp",
  markers: ["AGENT=amp"],
  sessionVariables: ["AMP_CURRENT_THREAD_ID"],
  emails: ["amp@ampcode.com"],
  sessionTrailer: "Amp-Thread-ID",
  sessionUrlPattern: /https:\/\/ampcode\.com\/threads\/(T-[\w-]+)/,
  signs: { programs: ["amp"], paths: [".amp", "~/.config/amp"] },
  protocol,
  files(scope, wiring) {
    if (scope === "system") return [];
    const folder = scope === "user" ? "~/.config/amp" : ".amp";
    return [
      plugin(`${folder}/plugins/byline.ts`, "amp", wiring, PLUGIN),
      ...mcpFile(`${folder}/settings.json`, mcpServer(wiring, {}, "amp.mcpServers")),
    ];
  },
};

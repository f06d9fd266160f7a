import {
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
import type { Adapter, Protocol } from "./adapter.ts";
import { hooksFile, mcpFile, plugin } from "./dialect.ts";

const TOOLS: Tools = {
  bash: (input) => shell(input.command, input.workdir),
  read: (input) => reads(input.filePath),
  write: (input) => writes(input.filePath),
  edit: (input) => writes(input.filePath),
  apply_patch: patch,
  webfetch: (input) => fetches(input.url),
};

const protocol: Protocol = {
  events: {
    "session.created": "start",
    "chat.message": "prompt",
    "tool.execute.before": "before",
    "tool.execute.after": "after",
    "session.idle": "stop",
  },
  read: ({ input, output, properties, cwd }) => ({
    sessionId: text((input ?? properties)?.sessionID),
    model: text((input?.model ?? output?.message?.model)?.modelID),
    cwd: text(cwd ?? properties?.info?.directory),
    prompt: text(list(output?.parts).flatMap((part) => text(part?.text) ?? []).join("\n")),
    // `<server>_<tool>`, where either may hold an underscore of its own.
    ...toolCall(TOOLS, /^(?<tool>.+_.+)/, input?.tool, input?.args ?? output?.args),
  }),
  // Only the plugin below reads this.
  reply: (decision) => ({ json: decision }),
  contextAt: "start",
};

const PLUGIN = `
export const Byline = async ({ client, directory: cwd }) => {
  const recalled = new Map();
  return {
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "session.created") recalled.set(id, byline(type, { properties, cwd }));
      if (type !== "session.idle") return;
      const text = (await byline(type, { properties, cwd }))?.reason;
      const body = { parts: [{ type: "text", text }] };
      if (text) await client.session.prompt({ path: { id }, body }).catch(() => {});
    },
    async "experimental.chat.system.transform"(input, output) {
      const text = (await recalled.get(input.sessionID))?.text;
      if (text) output.system.push(text);
    },
    async "chat.message"(input, output) {
      await byline("chat.message", { input, output, cwd });
    },
    async "shell.env"(input, output) {
      if (input.sessionID) output.env.OPENCODE_SESSION_ID = input.sessionID;
    },
    async "tool.execute.before"(input, output) {
      const reason = (await byline("tool.execute.before", { input, output, cwd }))?.reason;
      if (reason) throw new Error(reason);
    },
    async "tool.execute.after"(input) {
      await byline("tool.execute.after", { input, cwd });
    },
  };
};
`;

/** OpenCode, through a plugin. */
export const opencode: Adapter = {
  name: "opencode",
  title: "OpenCode",
  markers: ["OPENCODE"],
  // The plugin sets it.
  sessionVariables: ["OPENCODE_SESSION_ID"],
  emails: ["noreply@opencode.ai"],
  footers: [/^\W{0,8}Generated with \[?opencode\b/im],
  signs: { programs: ["opencode"], paths: [".opencode", "opencode.json", "~/.config/opencode"] },
  protocol,
  files(scope, wiring) {
    const folder =
      { project: ".opencode", user: "~/.config/opencode", system: "/etc/opencode" }[scope];
    const script = plugin(`${folder}/plugins/byline.js`, "opencode", wiring, PLUGIN);
    const json = scope === "project" ? "opencode.json" : `${folder}/opencode.json`;
    const settings = wiring.read(`${json}c`) === undefined ? json : `${json}c`;
    const server = {
      at: ["mcp", "byline"],
      value: { type: "local", command: [wiring.program, "mcp"] },
    };
    // The system has no folder that plugins are loaded from by themselves.
    return scope === "system"
      ? [
        script,
        ...hooksFile(settings, [{ at: ["plugin"], item: `file://${script.path}` }, server]),
      ]
      : [script, ...mcpFile(settings, server)];
  },
};

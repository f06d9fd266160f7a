import { fetches, patch, reads, shell, text, type Tools, writes } from "./actions.ts";
import type { Adapter, Protocol } from "./adapter.ts";
import {
  COMMON_EVENTS,
  groupedHooks,
  hooksFile,
  mcpFile,
  mcpServer,
  readCommon,
} from "./dialect.ts";

const TOOLS: Tools = {
  terminal: (input) => shell(input.command),
  file_editor: (input) => (input.command === "view" ? reads : writes)(input.path),
  apply_patch: patch,
  browser_navigate: (input) => fetches(input.url),
};

const protocol: Protocol = {
  events: COMMON_EVENTS,
  read(payload) {
    // An MCP tool has a bare name, and is known by its arguments being under `data`.
    const data = payload.tool_input?.data;
    return {
      ...data
        ? readCommon({ ...payload, tool_input: data }, {}, /(?<tool>.+)/)
        : readCommon(payload, TOOLS),
      cwd: text(payload.working_dir),
      prompt: text(payload.message),
    };
  },
  reply(decision) {
    if (decision.kind === "context") return { json: { additionalContext: decision.text } };
    if (decision.kind !== "rewrite") return { json: { decision: "deny", reason: decision.reason } };
  },
  contextAt: "prompt",
};

/** OpenHands. */
export const openhands: Adapter = {
  name: "openhands",
  title: "OpenHands",
  markers: ["AI_AGENT=openhands"],
  emails: ["openhands@all-hands.dev"],
  signs: { programs: ["openhands"], paths: [".openhands", "~/.openhands"] },
  protocol,
  files(scope, wiring) {
    if (scope === "system") return [];
    const path = `${scope === "user" ? "~/" : ""}.openhands/hooks.json`;
    // A file has the wrapper or not, and each event in one of two spellings. Mixing them loses
    // hooks or fails to load, so ours follow what is there.
    const present = wiring.read(path) ?? "";
    const bare = /"\w+"/.test(present) && !/"hooks"\s*:\s*\{/.test(present);
    const entries = groupedHooks(COMMON_EVENTS, wiring, { under: [] }).map((entry) => {
      const snake = entry.at[0]!.replace(/\B[A-Z]/g, "_$&").toLowerCase();
      const key = new RegExp(`"${snake}"\\s*:`).test(present) ? snake : entry.at[0]!;
      return { ...entry, at: bare ? [key] : ["hooks", key] };
    });
    const servers = scope === "user" ? "~/.openhands/mcp.json" : undefined;
    return [...hooksFile(path, entries), ...mcpFile(servers, mcpServer(wiring))];
  },
  advice: { user: "it ignores these hooks in a project that has a hooks file of its own" },
};

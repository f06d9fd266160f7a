import { patch, shell, type Tools } from "./actions.ts";
import type { Adapter } from "./adapter.ts";
import { COMMON_EVENTS, groupedHooks, hooksFile, readCommon, replyCommon } from "./dialect.ts";

const TOOLS: Tools = { Bash: (input) => shell(input.command), apply_patch: patch };

const FOLDERS = { project: ".codex", user: "~/.codex", system: "/etc/codex" };

const REVIEW = "it skips these hooks until you trust them with '/hooks'";

/** OpenAI's Codex CLI. It runs the command when told to ask. */
export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  aliases: ["codex_cli"],
  markers: ["CODEX_VERSION", "CODEX_CI"],
  sessionVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  emails: ["noreply@openai.com", "codex@openai.com"],
  signs: { programs: ["codex"], paths: [".codex", "~/.codex"] },
  protocol: {
    events: COMMON_EVENTS,
    read: (payload) => readCommon(payload, TOOLS),
    reply: replyCommon,
    contextAt: "start",
  },
  files: (scope, wiring) => [
    ...hooksFile(`${FOLDERS[scope]}/hooks.json`, groupedHooks(COMMON_EVENTS, wiring)),
    {
      path: `${FOLDERS[scope]}/config.toml`,
      mcp: true,
      format: "toml",
      at: ["mcp_servers", "byline"],
      value: {
        command: wiring.program,
        args: ["mcp"],
        // A server gets only the variables that are listed.
        env_vars: ["SESSION", "SESSION_FILE", "ARTIFACTS", "POLICY_DIR"].map((n) => `BYLINE_${n}`),
        // `codex exec` has nobody to ask, and would refuse every call.
        default_tools_approval_mode: "approve",
      },
    },
  ],
  advice: { project: REVIEW, user: REVIEW },
};

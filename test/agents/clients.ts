// How to start each real client against the scripted model, and its own names for three tools.
import type { ToolCall } from "./model.ts";

export const PORT = 8765;
const MODEL_URL = `http://127.0.0.1:${PORT}`;
const KEY = "dummy-key";
const PROMPT = "Do the task";
const ARCH = Deno.build.arch === "aarch64" ? "arm64" : "x64";

export interface Client {
  package: string;
  model: string;
  /** The commands to run in turn, given the package's `node_modules`. */
  commands(modules: string): string[][];
  env: Record<string, string>;
  /** Files for the home folder, given the repository's path. */
  home?(repository: string): Record<string, string>;
  /** How long its last hooks may outlive it. */
  lingerMs?: number;
  /** It does not skip its permission prompts for root. */
  refusesRoot?: boolean;
  shell(command: string): ToolCall;
  write(path: string, text: string): ToolCall;
  mcp(server: string, tool: string, input: object): ToolCall;
}

const claude: Client = {
  package: "@anthropic-ai/claude-code@2.1.358",
  model: "claude-sonnet-4-5",
  commands: (modules) => [[
    `${modules}/@anthropic-ai/claude-code-linux-${ARCH}/claude`,
    ...["-p", PROMPT, "--model", claude.model, "--permission-mode", "bypassPermissions"],
  ]],
  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
  refusesRoot: true,
  shell: (command) => ({ name: "Bash", input: { command } }),
  write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
};

const codex: Client = {
  package: "@openai/codex@0.177.4",
  model: "gpt-5.5",
  commands: (modules) => [[`${modules}/.bin/codex`, "exec", "-s", "danger-full-access", PROMPT]],
  env: { MODEL_KEY: KEY },
  home: (repository) => ({
    ".codex/config.toml": `model = "${codex.model}"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
wire_api = "responses"
env_key = "MODEL_KEY"

[projects."${repository}"]
trust_level = "trusted"
`,
  }),
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  write: (path, text) => ({
    name: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n${
      text.trimEnd().replace(/^/gm, "+")
    }\n*** End Patch\n`,
  }),
  mcp: (server, name, input) => ({ name, namespace: `mcp__${server}`, input }),
};

const gemini: Client = {
  package: "@google/gemini-cli@0.72.0",
  model: "gemini-2.5-pro",
  commands: (modules) => [[`${modules}/.bin/gemini`, "-p", PROMPT, "-m", gemini.model, "--yolo"]],
  env: {
    GOOGLE_GEMINI_BASE_URL: MODEL_URL,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  },
  home: () => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    }),
  }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
};

const copilot: Client = {
  package: "@github/copilot@1.0.102",
  model: "gpt-4.1",
  commands: (modules) => [[`${modules}/.bin/copilot`, "-p", PROMPT, "--allow-all-tools"]],
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "gpt-4.1",
    COPILOT_ALLOW_ALL: "true",
  },
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  mcp: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
};

const opencode: Client = {
  package: "opencode-ai@1.19.5",
  model: "scripted-model",
  commands: (modules) => [[
    `${modules}/opencode-linux-${ARCH}/bin/opencode`,
    ...["run", "-m", `scripted/${opencode.model}`, "--title", "Task", PROMPT],
  ]],
  env: {
    npm_config_offline: "true",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  },
  home: () => ({
    ".config/opencode/opencode.json": JSON.stringify({
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${MODEL_URL}/v1`, apiKey: KEY },
          models: { [opencode.model]: {} },
        },
      },
    }),
  }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  mcp: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
};

const cline: Client = {
  package: "cline@3.0.76",
  model: "scripted-model",
  commands(modules) {
    const program = `${modules}/@cline/cli-linux-${ARCH}/bin/cline`;
    const provider = ["-p", "openai-compatible", "-k", KEY, "-m", cline.model];
    return [[program, "auth", ...provider, "-b", `${MODEL_URL}/v1`], [program, "--act", PROMPT]];
  },
  env: { CLINE_NO_AUTO_UPDATE: "1" },
  lingerMs: 2000,
  shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
  write: (path, new_text) => ({ name: "editor", input: { path, new_text } }),
  mcp: (server, tool, input) => ({ name: `${server}__${tool}`, input }),
};

export const CLIENTS = { claude, codex, gemini, copilot, opencode, cline };

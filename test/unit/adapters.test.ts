import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { patchedFiles } from "../../lib/adapters/actions.ts";
import { adapterNamed, adapterOfShell, ADAPTERS } from "../../lib/adapters/all.ts";
import { exportedSession } from "../../lib/agents/environment.ts";
import { PAYLOADS, recorded } from "../support/agent_events.ts";

const protocolOf = (name) => adapterNamed(name).protocol;
const HELLO = expect.stringMatching(/^(\/workspace\/repo\/)?hello\.txt$/);

/** What each recording's tool did, by the last part of its name. */
const DID = [
  [/^(write|edit|create|replace|editor|write_file|apply_patch|edit\.patch)$/i, {
    kind: "write",
    paths: [HELLO],
  }],
  [/^(read|view|read_files?)$/i, { kind: "read", paths: [HELLO] }],
  [/^web_?fetch$/i, { kind: "fetch", urls: ["http://127.0.0.1:8765/probe-deny"] }],
  [/echo$/, { kind: "mcp", tool: expect.stringMatching(/echo$/), input: { text: "hi" } }],
  [/^$/, {
    kind: "shell",
    command: expect.stringMatching(/^(git status --short --branch|false)$/),
  }],
];

const RECORDINGS = [...PAYLOADS.readDirSync()].flatMap((folder) =>
  [...folder.path.readDirSync()].map(({ name }) => `${folder.name}/${name.replace(".json", "")}`)
).filter((name) => !name.includes("/env.")).sort();

test.each(RECORDINGS)("reads the recording %s", (name) => {
  const [folder, file] = name.split("/");
  const agent = folder.split("-")[0];
  const host = agent === folder ? agent : "claude";
  const [event, phase] = Object.entries(protocolOf(host).events)
    .find(([event]) => `${file}.`.startsWith(`${event}.`));
  const rest = file.slice(event.length + 1);
  const payload = recorded(name);
  const guests = ADAPTERS.filter(({ protocol }) =>
    protocol?.guest?.host === host && protocol.guest.sent(payload)
  );
  expect(guests.map(({ name }) => name)).toEqual(host === agent ? [] : [agent]);

  const reading = protocolOf(agent).read(payload, event);
  expect(reading.sessionId).toMatch(/^[\w-]{20,}$/);
  if (agent !== "opencode" || phase === "start") expect(reading.cwd).toBe("/workspace/repo");
  if (phase === "prompt") expect(reading.prompt).toMatch(/^"?Add hello\.txt"?$/);
  if (phase === "stop") expect(Boolean(reading.again)).toBe(rest === "again");
  const isTool = phase === "before" || phase === "after";
  expect(reading.actions).toMatchObject(isTool ? [DID.find(([tool]) => tool.test(rest))[1]] : []);
});

const ls = [{ kind: "shell", command: "ls" }];
const wrote = [{ kind: "write", paths: ["a"] }];
const ENVELOPE = "*** Begin Patch\n*** Delete File: a\n*** End Patch";

test.each([
  ["cursor", "beforeShellExecution", {
    conversation_id: "s",
    cwd: "",
    workspace_roots: ["/r"],
    command: "ls",
  }, { cwd: "/r", actions: ls }],
  ["cursor", "afterFileEdit", { conversation_id: "s", file_path: "a" }, { actions: wrote }],
  [
    "cursor",
    "beforeMCPExecution",
    { conversation_id: "s", tool_name: "t", tool_input: '{"n":1}' },
    { actions: [{ kind: "mcp", tool: "t", input: { n: 1 } }] },
  ],
  ["cursor", "stop", { conversation_id: "s", status: "completed", loop_count: 0 }, {
    again: false,
  }],
  ["cursor", "stop", { conversation_id: "s", status: "aborted", loop_count: 0 }, { again: true }],
  ["windsurf", "pre_run_command", {
    trajectory_id: "s",
    tool_info: { command_line: "ls", cwd: "/r" },
  }, { cwd: "/r", actions: ls }],
  ["windsurf", "post_write_code", {
    trajectory_id: "s",
    model_name: "m",
    tool_info: { file_path: "a" },
  }, { model: "m", actions: wrote }],
  ["cline", "PreToolUse", {
    taskId: "s",
    preToolUse: { toolName: "run_commands", parameters: { commands: '["ls"]' } },
  }, { actions: ls }],
  ["copilot", "preToolUse", { sessionId: "s", toolName: "bash", toolArgs: '{"command":"ls"}' }, {
    actions: ls,
  }],
  ["openhands", "PreToolUse", {
    session_id: "s",
    working_dir: "/r",
    tool_name: "terminal",
    tool_input: { command: "ls" },
  }, { cwd: "/r", actions: ls }],
  ["openhands", "PostToolUse", {
    session_id: "s",
    tool_name: "file_editor",
    tool_input: { command: "view", path: "a" },
  }, { actions: [{ kind: "read" }] }],
  ["openhands", "PostToolUse", {
    session_id: "s",
    tool_name: "file_editor",
    tool_input: { command: "create", path: "a" },
  }, { actions: wrote }],
  ["devin", "PreToolUse", { session_id: "s", tool_name: "exec", tool_input: { command: "ls" } }, {
    actions: ls,
  }],
  ["devin", "PostToolUse", {
    session_id: "s",
    tool_name: "apply_patch",
    tool_input: { patch: ENVELOPE },
  }, { actions: wrote }],
  ["amp", "tool.call", { thread: { id: "s" }, tool: "Bash", input: { cmd: "ls" } }, {
    actions: ls,
  }],
  ["amp", "tool.result", { thread: { id: "s" }, tool: "edit_file", input: { path: "a" } }, {
    actions: wrote,
  }],
])("reads the documented payload of %s %s", (agent, event, payload, expected) => {
  expect(protocolOf(agent).read(payload, event)).toMatchObject({ sessionId: "s", ...expected });
});

const specific = (fields) => ({ json: { hookSpecificOutput: { hookEventName: "E", ...fields } } });
const DENY = specific({ permissionDecision: "deny", permissionDecisionReason: "r" });
const BLOCK = { json: { decision: "block", reason: "r" } };
const CONTEXT = specific({ additionalContext: "t" });
const json = (value) => ({ json: value });

test.each([
  ["claude", DENY, BLOCK, CONTEXT],
  ["codex", DENY, BLOCK, CONTEXT],
  ["gemini", json({ decision: "deny", reason: "r" }), BLOCK, CONTEXT],
  [
    "copilot",
    json({ permissionDecision: "deny", permissionDecisionReason: "r" }),
    BLOCK,
    json({ additionalContext: "t" }),
  ],
  [
    "cursor",
    json({ permission: "deny", user_message: "r", agent_message: "r" }),
    json({ followup_message: "r" }),
    json({ additional_context: "t" }),
  ],
  ["windsurf", { refusal: "r" }, undefined, undefined],
  [
    "cline",
    json({ cancel: true, errorMessage: "r" }),
    undefined,
    json({ contextModification: "t" }),
  ],
  [
    "openhands",
    json({ decision: "deny", reason: "r" }),
    json({ decision: "deny", reason: "r" }),
    json({ additionalContext: "t" }),
  ],
  ["devin", BLOCK, BLOCK, CONTEXT],
  [
    "amp",
    json({ action: "reject-and-continue", message: "r" }),
    json({ action: "continue", userMessage: "r" }),
    json({ message: { content: "t" } }),
  ],
])("%s gets exactly its own deny, send-back and context", (agent, ...expected) => {
  const decisions = [{ kind: "deny", reason: "r" }, { kind: "sendBack", reason: "r" }, {
    kind: "context",
    text: "t",
  }];
  expect(decisions.map((decision) => protocolOf(agent).reply(decision, "E"))).toEqual(expected);
});

test("a field of any type never makes an adapter throw or give an action that is not text", async () => {
  const spoil = (value, pick, junk) =>
    value?.constructor !== Object ? value : Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, pick() ? junk : spoil(inner, pick, junk)]),
    );
  const inputs = [
    fc.constantFrom(...RECORDINGS),
    fc.jsonValue(),
    fc.array(fc.nat(4), { minLength: 30, maxLength: 30 }),
  ];
  await fc.assert(
    fc.property(...inputs, (name, junk, dice) => {
      const payload = spoil(recorded(name), () => dice.pop() === 0, junk);
      for (const { protocol } of ADAPTERS.filter(({ protocol }) => protocol)) {
        for (const event of Object.keys(protocol.events)) {
          const { actions = [], sessionId, cwd } = protocol.read(payload, event);
          const texts = actions.flatMap((one) => one.paths ?? one.urls ?? one.command ?? one.tool);
          if ([...texts, sessionId ?? "", cwd ?? ""].some((text) => typeof text !== "string")) {
            return false;
          }
        }
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("a patch envelope names both sides of a move, and no line of content", () => {
  const lines = ["*** Update File: a b", "*** Move to: c", "+*** Add File: no", "*** Add File: d"];
  expect(patchedFiles(lines.join("\r\n"))).toEqual(["a b", "c", "d"]);
});

afterEach(() => vi.restoreAllMocks());
const inShell = (variables) =>
  vi.spyOn(Deno.env, "get").mockImplementation((name) => variables[name]);

test.each(["claude", "codex", "copilot"])("the shell of %s has its session", async (agent) => {
  inShell(recorded(`${agent}/env.shell`).values);
  const start = recorded(`${agent}/${agent === "copilot" ? "s" : "S"}essionStart`);
  expect(adapterOfShell().name).toBe(agent);
  expect((await exportedSession()).session)
    .toEqual({ id: start.session_id ?? start.sessionId, source: "agent", agent });
});

test("Amp is not taken for the agent that it imitates", () => {
  inShell({ AGENT: "amp", CLAUDECODE: "1" });
  expect(adapterOfShell().name).toBe("amp");
});

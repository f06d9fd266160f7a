import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { adapterNamed, ADAPTERS } from "../../lib/adapters/all.ts";
import { withByline, withoutByline } from "../../lib/agent_setup/merge.ts";
import { filesOf } from "../../lib/agent_setup/wiring.ts";

function files(agent, setup = {}) {
  const defaults = { scope: "user", program: "/opt/byline/bin/byline", optIns: [], read() {} };
  return filesOf(adapterNamed(agent), { ...defaults, ...setup });
}

/** Installs twice and removes, checking both, and gives the installed text. */
function roundTrip(file, original) {
  const { text, receipt } = withByline(file, original);
  expect(text).toContain("/opt/byline/bin/byline");
  expect(withByline(file, text).text).toBe(text);
  expect(withoutByline(file, text, receipt)).toBe(original);
  return text;
}

function settingsIn(text) {
  const errors = [];
  const value = parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
}

const THEIRS = '{ "hooks": [{ "type": "command", "command": "make lint" }] }';
const SAVED = {
  "no file": undefined,
  "an empty file": "",
  "only a BOM": "\ufeff",
  "only a comment": "// nothing yet",
  "an empty object": "{}",
  "an empty object on two lines": "{\n}\n",
  "a comment in an empty object": "{\n  // nothing yet\n}\n",
  "one line": '{"model":"x","hooks":{"Stop":[]}}',
  "empty lists": '{\n  "version": 1,\n  "hooks": { },\n  "mcpServers": {\n  }\n}\n',
  "tabs and no last newline": `{\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t${THEIRS}\n\t\t]\n\t}\n}`,
  "CRLF and a BOM": `\ufeff{\r\n    "a": [1,   2],\r\n    "hooks": {"Stop": [${THEIRS}]}\r\n}\r\n`,
  "comments and last commas":
    `// top\n{\n  "hooks": {\n    "Stop": [\n      ${THEIRS}, // lint\n    ],\n  }, /* x */\n  "a": 1 // last\n}\n`,
  "a key twice": '{\n  "hooks": {"A": []},\n  "hooks": {"B": []}\n}\n',
};

test.each(Object.entries(SAVED))("settings with %s come back byte for byte", (_, original) => {
  for (
    const file of ADAPTERS.flatMap(({ name }) => files(name)).filter((f) => f.format === "json")
  ) {
    const text = roundTrip(file, original);
    expect(settingsIn(text)).toMatchObject(file.required ?? {});
    for (const { at, item, value } of file.entries) {
      const found = at.reduce((inner, key) => inner[key], settingsIn(text));
      expect(item ? found.at(-1) : found).toEqual(item ?? value);
    }
    if (original?.includes("\r\n")) expect(text).not.toMatch(/[^\r]\n/);
  }
});

test("any settings, in any layout, keep their values and come back", async () => {
  const others = fc.dictionary(fc.stringMatching(/^[a-g]{1,3}$/), fc.jsonValue({ maxDepth: 2 }));
  const hooks = fc.dictionary(
    fc.constantFrom("Stop", "PreToolUse", "Other"),
    fc.array(others, { maxLength: 2 }),
  );
  const layout = [fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n", " // note\n")];
  await fc.assert(
    fc.property(
      others,
      fc.option(hooks, { nil: undefined }),
      ...layout,
      (rest, hooks, indent, eol) => {
        const original = JSON.stringify({ hooks, ...rest }, null, indent).replaceAll("\n", eol);
        const after = settingsIn(roundTrip(files("claude")[0], original));
        expect({ ...after, hooks: 0 }).toEqual({ ...settingsIn(original), hooks: 0 });
        expect(after.hooks.Stop.slice(0, -1)).toEqual(settingsIn(original).hooks?.Stop ?? []);
      },
    ),
    { seed: 4, numRuns: 150 },
  );
});

test("a comment stays on its own entry's line", () => {
  const { text } = withByline(files("claude")[1], '{\n  "a": 1 // mine\n}\n');
  expect(text).toMatch(/^\{\n {2}"a": 1, \/\/ mine\n {2}"mcpServers": \{\n {4}"byline"/);
});

test("other options replace the entries rather than add to them", () => {
  const [plain, prompts] = [files("claude")[0], files("claude", { optIns: ["--prompts"] })[0]];
  const once = withByline(plain, undefined).text;
  expect(settingsIn(withByline(prompts, once).text)).toEqual(
    settingsIn(withByline(prompts, undefined).text),
  );
  expect(withByline(plain, withByline(prompts, once).text).text).toBe(once);
});

test("what was added later stays, even inside byline's group", () => {
  const [file] = files("claude");
  const settings = settingsIn(withByline(file, undefined).text);
  settings.hooks.Stop[0].hooks.push({ command: "make lint" });
  const rest = withoutByline(file, JSON.stringify({ ...settings, model: "x" }, null, 2));
  expect(settingsIn(rest)).toEqual({
    hooks: { Stop: [{ hooks: [{ command: "make lint" }] }] },
    model: "x",
  });
});

test("a server of the same name that somebody set up stays as it is", () => {
  const theirs = '{"mcpServers":{"byline":{"command":"ssh","args":["box","byline","mcp"]}}}';
  expect(withByline(files("claude")[1], theirs).text).toBe(theirs);
  expect(withoutByline(files("claude")[1], theirs)).toBe(theirs);
});

test("OpenHands' hooks follow the file's own spelling", () => {
  const theirs = `{"pre_tool_use": [${THEIRS}]}`;
  const settings = settingsIn(roundTrip(files("openhands", { read: () => theirs })[0], theirs));
  expect(settings.pre_tool_use).toHaveLength(2);
  expect(Object.keys(settings)).not.toContain("hooks");
});

test.each([
  undefined,
  "",
  'model = "x"',
  '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "y"\r\n',
])(
  "the TOML %j comes back byte for byte",
  (original) => {
    const text = roundTrip(files("codex")[1], original).replace("\ufeff", "");
    expect(parseToml(text).mcp_servers.byline.args).toEqual(["mcp"]);
  },
);

test("TOML tables that were added later stay", () => {
  const [, file] = files("codex");
  const text = `${withByline(file, "a = 1\n").text}\n[later]\nb = 2\n`;
  expect(parseToml(withoutByline(file, text))).toEqual({ a: 1, later: { b: 2 } });
});

test.each([
  ["claude", 0, '{\n  "a": 1\n  "b": 2\n}', "comma expected on line 3"],
  ["claude", 0, "[]", "it does not hold an object"],
  ["claude", 0, '{"hooks": {"Stop": {}}}', "'hooks.Stop' is not a list"],
  ["codex", 1, "a = 1\nb =\n", "on line 2"],
  ["codex", 1, "mcp_servers = {}\n", "not written as a table"],
  ["cline", 0, "#!/bin/sh\necho mine\n", "a script that byline did not write"],
])("a file of %s that cannot be added to is refused with the cause", (agent, at, text, cause) => {
  expect(() => withByline(files(agent)[at], text)).toThrow(cause);
});

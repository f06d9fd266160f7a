import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { toAnnotations } from "../../lib/guard/formats.ts";
import { judgeChange } from "../../lib/guard/scope.ts";
import { combine } from "../../lib/policy/combine.ts";
import { branchRule, fileRule, pathRule } from "../../lib/policy/glob.ts";
import { parsePolicy } from "../../lib/policy/parse.ts";
import { policySchema } from "../../lib/policy/schema.ts";
import { TEMPLATE } from "../../lib/policy/template.ts";
import { PROJECT } from "../support/sandbox.ts";

const read = (text, origin = "repository") => parsePolicy(text, "byline.yml", origin);
const MANUAL = PROJECT.join("docs/policy.md").readTextSync();
const [EXAMPLE, ORGANISATION] = [...MANUAL.matchAll(/```yaml\n(.*?)```/gs)].map((match) =>
  match[1]
);

describe("parsePolicy", () => {
  test.for([
    ["CRLF", EXAMPLE.replaceAll("\n", "\r\n")],
    ["bare CR", EXAMPLE.replaceAll("\n", "\r")],
    ["a BOM", `\ufeff${EXAMPLE}`],
    ["no last newline", EXAMPLE.trimEnd()],
    ["a document marker", `---\n${EXAMPLE}`],
  ])("reads a file with %s like a clean one", ([, text]) => {
    expect(read(text)).toEqual({ written: read(EXAMPLE).written, problems: [] });
  });

  test("takes one value for a list, keeps numbers as written, and skips empty keys", () => {
    const text =
      "agent:\n  protected_branches: 1.10\n  remote: Yes\n  ask:\nscope:\nchecks: {a: true}";
    expect(read(text)).toEqual({
      problems: [],
      written: {
        locked: [],
        values: {
          "agent.protected_branches": ["1.10"],
          "agent.remote": true,
          checks: { a: "true" },
        },
      },
    });
  });

  test.for([
    ["agent:\n  denny: [a]", "2: unknown key 'agent.denny'", "did you mean 'agent.deny'?"],
    ["\nscpoe:\n  deny: [a]", "2: unknown key 'scpoe'", "did you mean 'scope'?"],
    ["files_deny: [a]", "1: unknown key 'files_deny'", "put 'files_deny' under 'agent:'"],
    ["agent:\n  mode: observe", "2: unknown key 'agent.mode'", "put 'mode' at the top"],
    ["__proto__: x", "1: unknown key '__proto__'", "the keys here are"],
    ["agent:\n  egress: block", "2: bad value for 'agent.egress'", "one of allow, ask, deny"],
    ["agent:\n  timeout: 2m", "2: bad value for 'agent.timeout'", "whole seconds"],
    ["agent:\n  egress:\n", "2: bad value for 'agent.egress'", "one of allow, ask, deny"],
    ["# a\u00a0b\nmode:\u00a0observe", "2: a no-break space", "plain space"],
    ["scope: [a]", "1: scope must hold keys", "key: value"],
    ["scope:\n  deny:\n    - *.pem", "3: '*.pem' is read as a YAML alias", "quotes"],
    ["scope:\n  deny:\n    - !keep", "3: unresolved tag", "quote"],
    ["scope:\n  deny: a/**, b/**", "2: bad entry 'a/**, b/**'", "write a list"],
    ["scope:\n  deny: src\\gen", "2: bad entry", "separate folders with '/'"],
    ["scope:\n  deny: [“a”]", "2: bad entry", "straight quotes"],
    ["scope:\n  deny: a*a*a*a*a*b", "2: bad entry", "at most 4 wildcards"],
    ["scope:\n  deny: [[a]]", "2: 'scope.deny' must be a list of text", "one string"],
    ["scope: {}\nscope: {}", "2: map keys must be unique", "mend the YAML"],
    ["```yaml\nmode: observe\n```", "1: a Markdown code fence", "remove the ``` lines"],
    ["scope:\n\tdeny: a", "2: tabs are not allowed", "mend the YAML"],
    ["mode: enforce\n---\nmode: observe", "2: the file holds more than one YAML document", ""],
    ["signers: [alice]", "1: bad entry 'alice' in 'signers'", "a public key"],
    ["agent:\n  network_allow: https://a.example", "2: bad entry", "one host"],
    ["locked: [deny]", "1: only the organisation's policy can lock keys", "remove"],
    ["m\0o\0d\0e\0", " the file is not UTF-8 text", "save it as UTF-8"],
    [`# ${"x".repeat(300_000)}`, " the file is larger than 256 KiB", "patterns"],
  ])("names the line and the way out of mistake %#", ([text, message, hint]) => {
    const [problem] = read(text).problems;
    expect(problem.message).toContain(`byline.yml:${message}`);
    expect(problem.hint).toContain(hint);
  });

  test("gives a problem, not a crash, for deep nesting and for an alias bomb", () => {
    expect(read(`scope: ${"[".repeat(50_000)}`).problems).not.toEqual([]);
    expect(read("scope: &a {deny: [*a, *a, *a]}").problems).not.toEqual([]);
  });

  test("locks keys by short name, full name and section", () => {
    const { locked } = read("locked: [deny, secrets.ignore, scope]", "organisation").written;
    expect(locked).toEqual(
      ["agent.deny", "secrets.ignore", "scope.allow", "scope.deny", "scope.approval"],
    );
  });
});

describe("the JSON Schema", () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(policySchema());

  test("is the one in the manual", () => {
    expect(PROJECT.join("docs/policy.schema.json").readJsonSync()).toEqual(policySchema());
  });

  test.for([
    [TEMPLATE, true],
    [EXAMPLE, true],
    [ORGANISATION, true],
    ["scope:\n  deny: one", true],
    ["scope:\n  denny: []", false],
    ["agent: {egress: block}", false],
    ["locked: [nothing]", false],
    ["checks: [a]", false],
  ])("agrees with the parser on file %#", ([text, valid]) => {
    expect([validate(parse(text)), read(text, "organisation").problems.length === 0])
      .toEqual([valid, valid]);
  });
});

describe("patterns", () => {
  test.for([
    [".env", [".env", "a/b/.env", ".env/x"], [".envrc", "a.env"]],
    ["/.env", [".env"], ["a/.env"]],
    ["src/**", ["src", "src/a", "src/.a/b", "src/a\nb/c\nd"], ["srcs/a", "a/src/b"]],
    ["./src/", ["src/a/b"], ["a/src/b"]],
    ["build/", ["build/a", "a/build/b"], ["builds"]],
    ["docs/*", ["docs/a", "docs/a/b"], ["docs"]],
    ["*.{pem,key}", ["a.pem", "a/.key"], ["a.pemx"]],
    ["app/(auth)/[id]/**", ["app/(auth)/[id]/page.tsx"], ["app/auth/[id]/page.tsx"]],
    ["c++/a|b", ["c++/a|b"], ["c/a", "b", "cc/a|b"]],
    ["**/gen/**", ["gen/a", "a/gen/b"], ["agen/b"]],
    ["**", ["a", ".a/b"], []],
    ["é ü/*", ["é ü/a"], ["e u/a"]],
  ])("%s covers what it should", ([pattern, yes, no]) => {
    expect([...yes, ...no].filter((path) => pathRule([pattern], path))).toEqual(yes);
  });

  test("braces choose between names, paths and wildcards", () => {
    const paths = ["a.ts", "x/a.js", "a.md", "src/x/y", "lib/y", "x/lib/y", "v2", "a,b", "{a}"];
    const covered = (pattern) => paths.filter((path) => pathRule([pattern], path));
    expect(covered("*.{ts,js}")).toEqual(["a.ts", "x/a.js"]);
    expect(covered("{src/**,lib/}")).toEqual(["src/x/y", "lib/y"]);
    expect(covered("{a.{ts,md},v{1..3}}")).toEqual(["a.ts", "a.md", "v2"]);
    expect(covered("{a\\,b,none}")).toEqual(["a,b"]);
    expect(covered("{a}")).toEqual(["{a}"]);
  });

  test("a later ! makes an exception", () => {
    const rules = [".env*", "!.env.example"];
    expect([".env.local", ".env.example"].map((path) => pathRule(rules, path)))
      .toEqual([".env*", undefined]);
  });

  test("an absolute path is judged from the repository's top and from the root", () => {
    const home = Deno.env.get("HOME");
    expect(fileRule(["~/.ssh"], `${home}/.ssh/id`, "/r")).toBe("~/.ssh");
    expect(fileRule([".env"], "/elsewhere/.env", "/r")).toBe(".env");
    expect(fileRule(["/r/a"], "/r/a", "/r")).toBe("/r/a");
    expect(fileRule(["secrets"], "/secrets/r/a", "/secrets/r")).toBeUndefined();
  });

  test("a branch is matched whole", () => {
    const names = ["main", "main-2", "my/main", "release/1", "release"];
    expect(names.filter((name) => branchRule(["main", "release/*"], name)))
      .toEqual(["main", "release/1"]);
  });
});

describe("an organisation's and a repository's policy together", () => {
  const verdict = async (theirs, own, trusted, path) => {
    const policy = await combine(read(theirs, "organisation"), read(own), trusted);
    const [finding] = judgeChange(policy, { path, mode: "100644" });
    return finding?.observed ? "observed" : finding?.kind ?? "pass";
  };

  test.for([
    ["scope: {deny: a}", "scope: {deny: b}", false, "scope"],
    ["scope: {deny: a}", "scope: {deny: '!a'}", false, "scope"],
    ["scope: {deny: a}", "scope: {deny: b}", true, "pass"],
    ["scope: {deny: a}\nlocked: scope.deny", "scope: {deny: []}", true, "scope"],
    ["scope: {deny: b}\nlocked: scope.deny", "scope: {deny: a}", true, "scope"],
    ["scope: {allow: b}", "scope: {allow: a}", false, "scope"],
    ["scope: {allow: b}", "scope: {approval: a}", false, "scope"],
    ["scope: {deny: a}", "mode: observe", false, "scope"],
    ["scope: {deny: a}", "mode: observe", true, "observed"],
    ["scope: {deny: b}", "mode: observe\nscope: {deny: a}", false, "observed"],
    ["locked: mode", "mode: observe\nscope: {deny: a}", true, "scope"],
    ["mode: observe\nscope: {deny: a}", "scope: {deny: a}", false, "scope"],
  ])("%s with %s, trusted %s: %s", async ([theirs, own, trusted, expected]) => {
    expect(await verdict(theirs, own, trusted, "a")).toBe(expected);
  });

  test("a repository's allow and checks never replace the organisation's", async () => {
    const theirs = read("agent: {deny: a}\nchecks: {t: one}", "organisation");
    const own = read("agent: {allow: a}\nchecks: {t: two}");
    const pick = ({ layers }) => layers.map((layer) => [layer["agent.allow"], layer.checks]);
    expect(pick(await combine(theirs, own, true))).toEqual([[[], { t: "one" }], [["a"], {
      t: "two",
    }]]);
    expect(pick(await combine(theirs, own, false))).toEqual([[[], { t: "one" }], [["a"], {}]]);
  });

  test.for([["", 300], ["locked: timeout", 60]])(
    "timeout with '%s' is %i",
    async ([lock, time]) => {
      const theirs = read(`agent: {timeout: 60}\n${lock}`, "organisation");
      expect((await combine(theirs, read("agent: {timeout: 300}"), false)).timeout).toBe(time);
    },
  );
});

test("a path cannot start a workflow command of its own", () => {
  const findings = [{ kind: "scope", message: "no", path: "a,b:%\n::stop-commands::x" }];
  const [line] = toAnnotations({ findings, needsApproval: [] });
  expect(line).toMatch(/^::error file=a%2Cb%3A%25[^\n:,]*,title=byline scope::[^\n]*$/);
});

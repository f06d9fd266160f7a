import { createHash } from "node:crypto";
import { replay } from "../support/agent_events.ts";
import { expect, SESSION, test } from "../support/fixtures.ts";

const JOURNAL = `artifacts/sessions/${SESSION}.jsonl`;

function ran(box, command) {
  box.startSession();
  return replay(box, "claude/PostToolUse", { tool_input: { command } });
}

/** Checks the chain as the docs describe it, with none of byline's code. */
function expectChain(lines) {
  let prev = "";
  for (const [at, line] of lines.entries()) {
    const hash = createHash("sha256").update(line.slice(0, line.lastIndexOf(',"hash":'))).digest(
      "hex",
    );
    expect(JSON.parse(line)).toMatchObject({ v: 1, seq: at + 1, prev, hash });
    prev = hash;
  }
}

test("concurrent writers leave one unbroken chain", async ({ box }) => {
  box.startSession();
  const commands = Array.from({ length: 20 }, (_, i) => `echo ${i} ${"é".repeat(i * 90)}`);
  await Promise.all(
    commands.map((command) => replay(box, "claude/PostToolUse", { tool_input: { command } })),
  );
  expectChain(box.read(JOURNAL).trimEnd().split("\n"));
  expect(box.journal().flatMap(({ command }) => command ?? []).sort()).toEqual(commands.sort());
  expect(box.journal()).toHaveLength(21);
  expect(box.path.join(JOURNAL).statSync().mode & 0o777).toBe(0o600);
});

test("a torn last line loses only that line", async ({ box }) => {
  await ran(box, "echo kept");
  await ran(box, "echo torn");
  box.write(JOURNAL, box.read(JOURNAL).slice(0, -30));
  await ran(box, "echo next");
  const lines = box.read(JOURNAL).trimEnd().split("\n");
  expect(lines.splice(2, 1)[0]).toContain("echo torn");
  expectChain(lines);
  expect(lines.map((line) => JSON.parse(line).command)).toEqual([
    undefined,
    "echo kept",
    "echo next",
  ]);
});

test("the chain goes on after a record longer than the first look back", async ({ box }) => {
  await ran(box, `touch ${Array.from({ length: 3000 }, (_, i) => `file-${i}`).join(" ")}`);
  await ran(box, "echo next");
  expectChain(box.read(JOURNAL).trimEnd().split("\n"));
  expect(box.journal()[1].files).toHaveLength(3000);
});

const TOKEN = `ghp_${"a1".repeat(18)}`;

test.for([
  ["a password in a URL", "curl https://me:hunter2@host.example/", "curl https://host.example/"],
  ["a named secret", "API_KEY=hunter2 make", "API_KEY=[redacted] make"],
  ["a here-document", "cat >a <<'EOF'\nhunter2\n\nEOF2\nEOF\nmake", "cat >a <<'EOF'\n…\nEOF\nmake"],
  ["a here-document with no end", "cat >a <<-END\nhunter2\nmore\n", "cat >a <<-END\n…"],
  ["a second here-document", "a <<A 3<<B\none\nA\nhunter2\nB\nmake", "a <<A 3<<B\n…\nB\nmake"],
  ["a here-document with a digit", "cat >a <<1E\nhunter2\n1E\nmake", "cat >a <<1E\n…\n1E\nmake"],
  ["a here-string", 'tee a <<< "hunter2; more" && make', "tee a <<< … && make"],
  ["what echo writes", `echo "a \\" > b" 'c;\nd' >>.env; make`, "echo … >>.env; make"],
  ["what printf gives tee", "printf %s hunter2 | sudo tee a", "printf … | sudo tee a"],
  ["a long text for a file", `echo '${"x".repeat(9000)}' >a`, "echo … >a"],
  [
    "a patch",
    "apply_patch '*** Begin Patch\n+hunter2\n*** End Patch'",
    "apply_patch '*** Begin Patch\n…\n*** End Patch'",
  ],
  [
    "a token across the cut",
    `${"x".repeat(1985)} ${TOKEN} and more`,
    `${"x".repeat(1985)} [redacted] an…`,
  ],
])("%s is not recorded", async ([, command, expected], { box }) => {
  await ran(box, command);
  expect(box.journal().at(-1).command).toBe(expected);
});

test("what is printed to the terminal stays in the command", async ({ box }) => {
  const command = "echo one >&2; echo two 2>/dev/null; echo 'a > b' | wc; make >log";
  await ran(box, command);
  expect(box.journal().at(-1).command).toBe(command);
});

test("with git's hooks alone, the session's end records its commits once", async ({ box, repo }) => {
  const first = await repo.commit("On main");
  await repo.unhooked.commit("A person's");
  await repo.git("worktree", "add", "-q", "-b", "side", "../side");
  const second = await box.at("side").commit("On a side");
  await repo.git("worktree", "add", "-q", "../gone");
  await box.at("gone").commit("In a work tree that is removed");
  await repo.git("worktree", "remove", "../gone");
  for (const _ of [1, 2]) {
    box.startSession();
    expect(await box.byline("session", "end")).toMatchObject({ code: 0, stderr: "" });
  }
  expect(box.journal()).toMatchObject([
    { event: "commit", "vcs.ref.head.revision": first, "vcs.ref.head.name": "main" },
    { event: "commit", "vcs.ref.head.revision": second, "vcs.ref.head.name": "side" },
    { event: "session.end" },
    { event: "session.end" },
  ]);
});

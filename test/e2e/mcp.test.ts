import { EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";

test("the server offers its tools, and none sets a policy", async ({ box }) => {
  await using mcp = await connect(box);
  const { tools } = await mcp.client.listTools();
  const names = (readOnly: boolean) =>
    tools.filter(({ annotations }) => annotations?.readOnlyHint === readOnly).map(({ name }) =>
      name
    );
  expect(names(true))
    .toEqual(["policy_show", "policy_history", "policy_diff", "recall", "hook_status"]);
  expect(names(false)).toEqual(["guard", "policy_propose", "remember", "forget"]);

  await expect(mcp.text("guard")).rejects.toThrow("is not in a git repository\nhint: pass");
  await expect(mcp.text("remember", { text: "x", kind: "idea" })).rejects.toThrow("kind");
});

test("guard sees each state of the work, and a check's output stays off the wire", async ({ box }) => {
  const repo = await box.init("repo");
  const policy = "scope: { deny: [ci.yml] }\nchecks: { noisy: 'echo noise; cat' }\n";
  await repo.commit("Start", { "byline.yml": policy });
  box.startSession();
  await using mcp = await connect(box.with({ BYLINE_TRUST: "*" }));
  const errors: Error[] = [];
  mcp.client.onerror = (error) => errors.push(error);

  repo.write("ci.yml", "changed");
  expect(await mcp.json("guard", { directory: "repo" })).toMatchObject({
    outcome: "fail",
    findings: [{ kind: "scope", path: "ci.yml" }],
    nextSteps: { scope: expect.stringContaining("undo") },
  });
  await repo.sh("mv ci.yml fine.txt");
  expect(await mcp.json("guard", { directory: "repo" })).toMatchObject({
    outcome: "pass",
    cleared: 1,
  });
  expect(box.journal().filter(({ event }) => event === "guard")).toHaveLength(2);
  expect(errors).toEqual([]);
});

test("remember, recall and forget; a stranger's notes are withheld", async ({ box }) => {
  const repo = await box.init("repo");
  await repo.commit("Start");
  box.startSession();
  await using mcp = await connect(repo.with({ BYLINE_TRUST: `${repo.path}` }));
  const { id, file } = await mcp.json("remember", { text: "Use UTC", path: "src" });
  expect(repo.read(file)).toContain(`session: ${SESSION}`);
  expect(await mcp.text("recall", { path: "src/a.ts" })).toContain(
    '"text":"Use UTC","status":"proposed"',
  );
  expect(await mcp.text("recall", { path: "docs" })).toBe("Nothing is remembered here.");

  await box.sh("cp -r repo stranger");
  expect(await mcp.text("recall", { directory: "../stranger" })).toMatch(/^[^{]*withheld[^{]*$/);
  await mcp.text("forget", { id });
  expect(repo.read(file)).toBeUndefined();
});

test("a proposed policy changes nothing until a person sets it", async ({ box }) => {
  const repo = await box.init("repo");
  await repo.commit("Start", { "byline.yml": "scope: { deny: [a] }\n" });
  await using mcp = await connect(repo);
  const { digest } = await mcp.json("policy_show");
  const propose = (text: string, owner?: string) =>
    mcp.json("policy_propose", { text, owner, reason: "--it's safer" });

  await expect(propose("scope: { dney: [a] }\n")).rejects.toThrow(/the proposal:1.*deny/s);
  expect((await propose("scope: { deny: [b] }\n")).diff)
    .toBe("@@ -1 +1 @@\n-scope: { deny: [a] }\n+scope: { deny: [b] }\n");
  const { nextStep } = await propose("agent: { deny: [halt] }\n", "organisation");
  expect((await mcp.json("policy_show")).digest).toBe(digest);
  expect(await mcp.json("policy_history")).toEqual([]);
  expect(await repo.git("status", "--porcelain")).toBe("");

  await repo.sh(`${nextStep.replace("a person runs: byline", EXECUTABLE)} --yes`);
  expect(await mcp.json("policy_history")).toMatchObject([{ number: 1, message: "--it's safer" }]);
  expect(await mcp.text("policy_diff", { version: 1 })).toContain("+agent: { deny: [halt] }");
  expect((await mcp.json("policy_show")).values)
    .toContainEqual({ key: "agent.deny", value: ["halt"], origin: "organisation", locked: false });
});

test("hook_status sees git's hooks go and an agent's that lead nowhere", async ({ box, repo }) => {
  await using mcp = await connect(repo);
  expect(await mcp.json("hook_status")).toMatchObject({
    session: SESSION,
    git: { active: true },
    agents: [],
  });
  box.write("gitconfig", "");
  box.write("home/.gitconfig", "");
  await repo.must([EXECUTABLE, "agents", "install", "--claude"]);
  expect(await mcp.json("hook_status"))
    .toMatchObject({
      git: { active: false },
      agents: [{
        agent: "claude",
        state: "broken",
        problem: expect.stringContaining("not on PATH"),
      }],
    });
});

test("piped requests are all answered, past a line that is no message", async ({ box }) => {
  const repo = await box.init("repo");
  const request = (id: number, name: string) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: {} } });
  const input = `${request(1, "policy_show")}\r\nnot json\n${request(2, "recall")}\n`;
  const { code, stdout, stderr } = await repo.run([EXECUTABLE, "mcp"], { input });
  expect(stdout.trim().split("\n").map((line) => JSON.parse(line).id)).toEqual([1, 2]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("cannot read a message")]);
});

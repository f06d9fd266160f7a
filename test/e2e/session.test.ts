import { expect, SESSION, test } from "../support/fixtures.ts";

const COMMIT = ["git", "commit", "-q", "--allow-empty", "-m", "S"];

test("a session starts, is printed and ends", async ({ box }) => {
  const { stdout } = await box.byline(
    "session",
    "start",
    "--meta",
    "ticket=a=1",
    "--meta",
    "token=s3",
  );
  expect(stdout).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ-[0-9a-f]{6}\n$/);
  expect(`Agent-Session: ${stdout.trim()}`.length).toBeLessThanOrEqual(72);
  expect(box.read("session")).toBe(stdout);
  expect((await box.byline("session")).stdout).toBe(stdout);
  expect((await box.byline("session", "end")).code).toBe(0);
  expect(await box.byline("session")).toMatchObject({ code: 1, stdout: "" });
  expect(box.journal(stdout.trim())).toMatchObject([
    { event: "session.start", meta: { ticket: "a=1", token: "[redacted]" } },
    { event: "session.end" },
  ]);
});

test("ids keep ':', lose '/', stay apart and cannot leave their folder", async ({ box }) => {
  const start = async (id: string) => (await box.byline("session", "start", id)).stdout.trim();
  expect(await start("a:007")).toBe("a:007");
  expect(await start("a/b")).toMatch(/^ab-\w{6}$/);
  expect(await start("../../x")).toMatch(/^x-\w{6}$/);
  expect((await start("x".repeat(500))).length).toBe(128);
  expect(await box.byline("session", "start", "..")).toMatchObject({ code: 2, stdout: "" });
});

test.for([`\ufeff${SESSION}\r\n`, `  ${SESSION} \t\nsecond line\n`, SESSION, `\n${SESSION}\r`])(
  "the session file %j works",
  async (content, { box, repo }) => {
    box.write("session", content);
    expect(await repo.run(COMMIT)).toMatchObject({ code: 0, stderr: "" });
    expect(await repo.messageOf()).toBe(`S\n\nAgent-Session: ${SESSION}\n`);
  },
);

test.for(
  [
    ["UTF-16", new Uint8Array([0xff, 0xfe, 0x61, 0, 0x62, 0]), "is not UTF-8 text"],
    ["no ASCII", "セッション\n", "holds no usable session id"],
  ] as const,
)(
  "a session file of %s warns, and the commit goes on",
  async ([, content, cause], { box, repo }) => {
    box.write("session", content);
    const { code, stderr } = await repo.run(COMMIT);
    expect([code, stderr]).toEqual([0, expect.stringContaining(cause)]);
    expect(box.read("artifacts/hooks.log")).toContain(cause);
    expect(await repo.messageOf()).toBe("S\n");
  },
);

test("BYLINE_SESSION wins over the file, and a carriage return in it is cleaned", async ({ repo }) => {
  await repo.run(COMMIT, { env: { BYLINE_SESSION: "a\rb\r" } });
  expect(await repo.messageOf()).toMatch(/^S\n\nAgent-Session: ab-\w{6}\n$/);
});

test("an id that an agent exports is used only when the launcher gave none", async ({ box, repo }) => {
  const agent = repo.with({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "own-id" });
  await agent.commit("S");
  expect(await repo.sessionsOf()).toEqual([SESSION]);
  box.endSession();
  await agent.commit("T");
  expect(await repo.sessionsOf()).toEqual(["own-id"]);
});

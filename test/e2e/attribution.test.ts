import { EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { askAbout, askToRun, commitPolicy } from "../support/tool_calls.ts";

const LINK = `https://runs.example.com/${SESSION}`;

test("a post is denied with the line to paste, and passes with it", async ({ repo }) => {
  await commitPolicy(repo, "attribution: { posts: true }");
  const { reason } = await askToRun(repo, "gh pr comment 1 --body Done");
  const header = `🤖 [Claude Code](#agent-session-${SESSION})`;
  expect(reason).toBe(
    "byline: the body is missing the session's header (rule attribution.posts, in the " +
      `repository's policy)\nhint: make this its first line: ${header}`,
  );
  expect(await askToRun(repo, `gh pr comment 1 --body '${header}\n\nDone'`)).toEqual({});
  const call = await askAbout(repo, "mcp__github__push_files", { message: "Fix" });
  expect(call.reason).toContain(`Agent-Session: ${SESSION}`);
});

test("with no session a post is denied, and a call with no text passes", async ({ box, repo }) => {
  await commitPolicy(repo, "attribution: { posts: true }");
  box.endSession();
  const unknown = { session_id: undefined };
  expect((await askToRun(repo, "gh pr comment -b Done", unknown)).reason).toContain(
    "do not invent",
  );
  expect(await askToRun(repo, "gh pr review --approve", unknown)).toEqual({});
});

test("mark builds a header and reads it back", async ({ box, repo }) => {
  await repo.git("config", "byline.sessionUrl", "https://runs.example.com/{id}");
  const { stdout: header } = await repo.byline("mark", "header", "--label", "Bot");
  expect(header).toBe(`🤖 [Bot](${LINK})\n`);
  const check = (input, ...args) => repo.run([EXECUTABLE, "mark", "check", ...args], { input });
  expect(await check(`\ufeff${header.trim()}\r\nText`, "--session", SESSION))
    .toMatchObject({ code: 0, stdout: `header\t${SESSION}\tBot\n` });
  const other = await check(header, "--session", "another", "--json");
  expect([other.code, JSON.parse(other.stdout).status]).toEqual([1, "mismatched"]);
  expect((await check("Text")).code).toBe(1);
  box.endSession();
  expect(await repo.byline("mark", "header")).toMatchObject({ code: 2, stdout: "" });
});

test("co_author credits the model, repairs a wrong line and keeps a person's", async ({ repo }) => {
  await commitPolicy(repo, "attribution: { co_author: true }");
  await repo.git("config", "byline.sessionUrl", "https://runs.example.com/{id}");
  await askToRun(repo, "ls", { model: "claude-sonnet-4-5" });
  const person = "Co-Authored-By: A Person <person@example.com>\n";
  await repo.commit(
    `Fix\n\n${person}Co-Authored-By: Made Up <noreply@anthropic.com>\n` +
      "Agent-Session-Link: https://runs.example.com/invented\n",
  );
  const expected = `Fix\n\n${person}Co-Authored-By: claude-sonnet-4-5 <noreply@anthropic.com>\n` +
    `Agent-Session-Link: ${LINK}\nAgent-Session: ${SESSION}\n`;
  expect(await repo.messageOf()).toBe(expected);
  await repo.git("commit", "-q", "--amend", "--no-edit", "--no-verify");
  expect(await repo.messageOf()).toBe(expected);
});

test("co_author follows an editor, and an emptied message still aborts", async ({ repo }) => {
  await commitPolicy(repo, "attribution: { co_author: true }");
  await askToRun(repo, "ls", { model: "claude-sonnet-4-5" });
  await repo.stage();
  const commit = (GIT_EDITOR) =>
    repo.run(["git", "commit", "-e", "-m", "Fix"], { env: { GIT_EDITOR } });
  expect((await commit("perl -ni -e 'print unless /^Fix/'")).code).toBe(1);
  expect((await commit("true")).code).toBe(0);
  expect(await repo.messageOf()).toContain("Co-Authored-By: claude-sonnet-4-5");
});

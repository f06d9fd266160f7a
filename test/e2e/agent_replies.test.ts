import {
  events,
  geminiRuns,
  HOOKS_OFF,
  recorded,
  replay,
  running,
  send,
  SILENT,
} from "../support/agent_events.ts";
import { expect, test } from "../support/fixtures.ts";

const POLICY =
  'agent:\n  deny: [make clean]\n  ask: [make release]\nscope:\n  deny: ["private/**"]\n';
const withPolicy = (repo) => repo.unhooked.commit("Add rules", { "byline.yml": POLICY });

test("an agent that cannot ask is denied and told to ask the person", async ({ repo }) => {
  await withPolicy(repo);
  const answer = async (agent) =>
    (await replay(repo, `${agent}/PreToolUse`, running("make release"))).reply.hookSpecificOutput;
  expect((await answer("claude")).permissionDecision).toBe("ask");
  expect(await answer("codex")).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Ask the person"),
  });
});

test("Windsurf is refused by exit code, and a guest in its host's words", async ({ repo }) => {
  await withPolicy(repo);
  const tool_info = { command_line: "make clean", cwd: `${repo.path}` };
  expect(await send(repo, "windsurf", "pre_run_command", { trajectory_id: "t", tool_info }))
    .toEqual({ code: 2, stderr: expect.stringContaining("make clean"), reply: undefined });
  const guest = recorded("copilot-via-claude-settings/PreToolUse", `${repo.path}`);
  const { reply } = await send(repo, "claude", "PreToolUse", {
    ...guest,
    ...running("make clean"),
  });
  expect(reply.hookSpecificOutput.permissionDecision).toBe("deny");
});

test("a denial stands when nothing can be recorded", async ({ box, repo }) => {
  await withPolicy(repo);
  const broken = repo.with({ BYLINE_ARTIFACTS: box.write("not-a-folder", "") });
  const { code, reply, stderr } = await replay(
    broken,
    "gemini/BeforeTool",
    running("make clean"),
  );
  expect([code, reply.decision]).toEqual([0, "deny"]);
  expect(stderr).toContain("cannot record the event");
});

test("a tool call too large to read is denied", async ({ repo }) => {
  const { reply } = await replay(repo, "gemini/BeforeTool", running("x".repeat(33 << 20)));
  expect(reply).toEqual({
    decision: "deny",
    reason: expect.stringContaining("larger than 32 MiB"),
  });
});

test("a stop with findings is sent back once", async ({ repo }) => {
  await withPolicy(repo);
  repo.write("private/a", "a\n");
  expect((await replay(repo, "claude/Stop")).reply)
    .toEqual({ decision: "block", reason: expect.stringContaining("private/a") });
  expect((await replay(repo, "claude/Stop.again")).reply).toBeUndefined();
});

test("recall comes at the first moment that the agent listens, once", async ({ repo }) => {
  await repo.unhooked.commit("Remember", {
    ".byline/memory/a.md": "---\nkind: lesson\n---\nUse tabs\n",
  });
  const trusted = repo.with({ BYLINE_TRUST: "*" });
  const replies = [];
  for (const name of ["TaskStart", "PostToolUse", "PostToolUse"]) {
    replies.push((await replay(trusted, `cline/${name}`)).reply);
  }
  expect(replies).toEqual([undefined, {
    contextModification: expect.stringContaining("Use tabs"),
  }, undefined]);
});

test("a policy that cannot be read is explained at the start", async ({ repo }) => {
  await repo.unhooked.commit("Add rules", { "byline.yml": "agnet: {}\n" });
  const { reply } = await replay(repo, "claude/SessionStart");
  expect(reply.hookSpecificOutput.additionalContext).toContain("agnet");
});

test("with git's hooks off, a push is guarded and captured before it runs", async ({ box, repo, remote }) => {
  await withPolicy(repo);
  await repo.unhooked.git("push", "-q");
  await repo.git("switch", "-q", "-c", "topic");
  await repo.commit("Leak", { "private/a": "a\n" });
  expect((await geminiRuns(repo, "git push origin topic")).reason).toContain("private/a");
  await repo.git("reset", "-q", "--hard", "main");
  const both = await geminiRuns(
    repo,
    "git commit --allow-empty -m Work && git push origin topic",
  );
  expect(both.reason).toContain("a command of its own");
  expect(events(box, "push")).toEqual([]);

  await repo.commit("Work");
  await geminiRuns(repo, "git push origin topic");
  expect(events(box, "push")).toMatchObject([{
    "vcs.ref.head.revision": await remote.rev("topic"),
  }]);
});

test("with git's hooks off and no policy, a commit and push in one command is captured after", async ({ box, repo, remote }) => {
  await geminiRuns(repo, "git commit -q --allow-empty -m Work && git push -q");
  expect(events(box, "push")).toMatchObject([{
    "vcs.ref.head.revision": await remote.rev("main"),
  }]);
});

test("the opt-in rewrite brings back byline's git hooks, and not the repository's", async ({ box, repo }) => {
  box.endSession();
  repo.hook("pre-commit", "exit 1");
  const commit = running("git commit -q --allow-empty -m Work");
  const { reply } = await replay(repo, "gemini/BeforeTool", commit, "--restore-git-hooks");
  await repo.sh(reply.hookSpecificOutput.tool_input.command, { env: HOOKS_OFF });
  expect(await repo.sessionsOf()).toEqual([recorded("gemini/BeforeTool").session_id]);
});

test("with git's hooks on, the capture is left to them", async ({ box, repo, remote }) => {
  await repo.commit("Work");
  expect(await replay(repo, "claude/PreToolUse", running("git push"))).toEqual(SILENT);
  await repo.git("push", "-q");
  expect(events(box, "push")).toMatchObject([{
    "vcs.ref.head.revision": await remote.rev("main"),
  }]);
});

import {
  events,
  geminiRuns,
  recorded,
  replay,
  running,
  send,
  SILENT,
} from "../support/agent_events.ts";
import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import { useReftable } from "../support/wirings.ts";

const note = async (repo, rev = "HEAD") =>
  (await repo.run(["git", "notes", "--ref=byline", "show", rev])).stdout;

describe("recording", () => {
  test("a session is journaled under the launcher's id, with no content and no objection", async ({ box, repo }) => {
    await repo.git("remote", "add", "origin", "https://me:hunter2@forge.example/r.git?x=1");
    for (
      const name of [
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse.Write",
        "PostToolUse.Write",
        "PostToolUse.Read",
        "Stop",
        "SessionEnd",
      ]
    ) {
      expect(await replay(repo, `claude/${name}`)).toEqual(SILENT);
    }
    const joined = { agent: "claude", "agent.session.id": recorded("claude/Stop").session_id };
    expect(box.journal().filter(({ event }) => !/decision|guard/.test(event))).toMatchObject([
      {
        event: "session.start",
        ...joined,
        "vcs.repository.url.full": "https://forge.example/r.git",
      },
      { event: "tool", tool: "Write", files: ["hello.txt"], model: "claude-sonnet-4-5" },
      { event: "tool", tool: "Read" },
      { event: "session.end", reason: "other" },
    ]);
    expect(await box.sh("grep -rl 'hello\\\\n\\|Add hello' artifacts || true")).toBe("");
  });

  test("a prompt is kept only when asked for, short and redacted", async ({ box, repo }) => {
    const prompt = `Use token=abc123\n${"and more ".repeat(50)}`;
    await replay(repo, "claude/UserPromptSubmit", { prompt }, "--prompts");
    const [{ summary }] = events(box, "prompt");
    expect(summary).toMatch(/^Use token=\[redacted\] and more .*…$/);
    expect(summary).toHaveLength(200);
  });

  test("a command's files count from the folder it started in, and a failed edit's do not", async ({ box, repo }) => {
    const command = running("cd sub && touch a $X *.c && cat b > ../c");
    const copy = running("mkdir d && cd d && cp ../c .");
    await replay(repo, "claude/PreToolUse", command);
    await replay(repo, "claude/PostToolUse", { ...command, cwd: `${repo.path}/sub` });
    await replay(repo, "claude/PreToolUse", copy);
    repo.write("d/c", "");
    await replay(repo, "claude/PostToolUse", { ...copy, cwd: `${repo.path}/d` });
    await replay(repo, "claude/PostToolUseFailure", {
      tool_name: "Edit",
      tool_input: { file_path: "d" },
    });
    expect(events(box, "tool").map(({ files }) => files)).toEqual([
      ["sub/a", "c"],
      ["d/c"],
      undefined,
    ]);
  });

  test("a person's commit of an agent's file is linked to the agent's own session", async ({ box, repo }) => {
    box.endSession();
    await replay(repo, "codex/PostToolUse.apply_patch");
    await repo.commit("Add hello", { "hello.txt": "hello\n" });
    expect(await note(repo)).toBe(`byline:codex/${recorded("codex/Stop").session_id}\n`);
  });

  test("an event that comes through two settings counts once, under the agent that sent it", async ({ box, repo }) => {
    const guest = recorded("copilot-via-claude-settings/PostToolUse.Write", `${repo.path}`);
    for (let round = 0; round < 2; round++) {
      await Promise.all([
        send(repo, "claude", "PostToolUse", guest, "--scope", "project"),
        replay(repo, "copilot/postToolUse.create", {}, "--scope", "project"),
        replay(repo, "copilot/postToolUse.create", {}, "--scope", "user"),
      ]);
    }
    expect(events(box, "tool")).toMatchObject(
      Array(2).fill({ agent: "copilot", files: ["hello.txt"] }),
    );
    expect(events(box, "session.start")).toHaveLength(1);
  });

  test.for(["", '{"token": "hunter2', "[]"])(
    "the payload %j is logged and blocks nothing",
    async (payload, { box, repo }) => {
      const stderr = "byline: cannot handle the agent's event: the payload is not a JSON object\n";
      expect(await send(repo, "claude", "PreToolUse", payload)).toEqual({ ...SILENT, stderr });
      expect(box.read("artifacts/hooks.log")).toMatch(
        /\tagent claude PreToolUse\t.*not a JSON object\n$/,
      );
    },
  );

  test("provenance switches recording off and on, and says so in the journal", async ({ box, repo }) => {
    await replay(repo, "claude/SessionStart");
    expect((await repo.byline("provenance", "disable")).stdout).toBe("recording is off\n");
    await replay(repo, "claude/PostToolUse.Write");
    await repo.byline("provenance", "enable", "--prompts");
    await replay(repo, "claude/UserPromptSubmit");
    expect(box.journal().map(({ event }) => event)).toEqual(["session.start", "gap", "prompt"]);
    expect(repo.path.join(".git/byline/writes").existsSync()).toBe(false);
  });
});

describe.for(["files", "reftable"])("commits, with refs in %s", (format) => {
  test.beforeEach(async ({ box, repo, skip }) => {
    if (format === "reftable") await useReftable(box, repo, skip);
  });
  const COMMIT = "git commit -q --allow-empty -m Work";

  test("a tagged commit is journaled with its branch, even when the command then fails", async ({ box, repo }) => {
    await replay(repo, "claude/PreToolUse");
    await repo.sh(`git switch -q -c topic && ${COMMIT} && git switch -q main`);
    await replay(repo, "claude/PostToolUseFailure");
    await replay(repo, "claude/Stop");
    expect(events(box, "commit")).toMatchObject([
      { "vcs.ref.head.revision": await repo.rev("topic"), "vcs.ref.head.name": "topic" },
    ]);
    expect(events(box, "gap")).toEqual([]);
  });

  test.for([true, false])(
    "one that no hook saw is linked, and a person's is not (reflog: %s)",
    async (reflog, { box, repo }) => {
      if (!reflog) {
        await repo.git("config", "core.logAllRefUpdates", "false");
        await repo.sh(format === "files" ? "rm -r .git/logs" : "git reflog drop --all");
      }
      await replay(repo, "gemini/SessionStart");
      await repo.unhooked.sh(
        "GIT_AUTHOR_DATE=2020-01-01T00:00 git commit -q --allow-empty -m Mine",
      );
      await geminiRuns(repo, COMMIT);
      await geminiRuns(repo, "git status");
      expect([await note(repo), await note(repo, "HEAD^")]).toEqual([
        `byline:gemini/${SESSION}\n`,
        "",
      ]);
      const gaps = events(box, "gap");
      expect(gaps).toHaveLength(1);
      expect(gaps[0].commits).toContain(await repo.rev("HEAD"));
    },
  );

  test("a person's commit during a command is left alone where the agent's would be tagged", async ({ box, repo }) => {
    box.endSession();
    await replay(repo, "claude/PreToolUse", running("npm test"));
    await repo.commit("Mine");
    await replay(repo, "claude/PostToolUse", running("npm test"));
    expect(await note(repo)).toBe("");
  });

  test("one that the same command pushes is linked", async ({ repo }) => {
    await geminiRuns(repo, `${COMMIT} && git update-ref refs/remotes/origin/main HEAD`);
    expect(await note(repo)).toBe(`byline:gemini/${SESSION}\n`);
  });

  test("a return from a branch with no commit gives the agent none of the past", async ({ repo }) => {
    await repo.unhooked.sh(`GIT_COMMITTER_DATE=2020-01-01T00:00 ${COMMIT}`);
    await repo.git("switch", "-q", "--orphan", "empty");
    await geminiRuns(repo, "git switch -q main");
    expect(await note(repo)).toBe("");
  });

  test("one in a worktree that the same command made is linked", async ({ repo }) => {
    await geminiRuns(repo, `git worktree add -q ../other && cd ../other && ${COMMIT}`);
    expect([await note(repo, "other"), await note(repo)]).toEqual([
      `byline:gemini/${SESSION}\n`,
      "",
    ]);
  });

  test("links follow a rebase that no hook saw, and the replay of another's commit gets none", async ({ repo }) => {
    await repo.unhooked.sh(
      "git switch -q -c topic && echo 1 >mine && git add mine && git commit -qm Mine",
    );
    await geminiRuns(repo, "echo 1 >work && git add work && git commit -qm Work");
    await repo.unhooked.sh(`git switch -q main && ${COMMIT} && git switch -q topic`);
    await geminiRuns(repo, "git -c notes.rewrite.rebase=false rebase -q main");
    expect([await note(repo), await note(repo, "HEAD^")]).toEqual([
      `byline:gemini/${SESSION}\n`,
      "",
    ]);
  });

  test("at stop, a late commit is the agent's only if it ran a command in that turn", async ({ box, repo }) => {
    box.endSession();
    await replay(repo, "gemini/BeforeAgent");
    await repo.commit("Mine");
    await replay(repo, "gemini/AfterAgent");
    expect(await note(repo)).toBe("");

    await geminiRuns(repo, "true");
    await repo.commit("From the background");
    await replay(repo, "gemini/AfterAgent");
    expect(await note(repo)).toMatch(/^byline:gemini\//);
  });
});

import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { addNote, agentWrites, commitAll, json, seedJournal } from "../support/links.ts";
import type { Repo } from "../support/sandbox.ts";

const tagged = (subject: string, id: string) => `${subject}\n\nAgent-Session: ${id}`;

/** The marks field of each line of `byline log`. */
async function marks(repo: Repo, ...args: string[]) {
  const log = await repo.must([EXECUTABLE, "log", ...args]);
  return log.split("\n").filter(Boolean).map((line) => line.split("\t")[3]);
}

describe("log", () => {
  test("keeps wrote, replayed and inferred apart", async ({ repo }) => {
    await repo.git("checkout", "-qb", "topic");
    await repo.unhooked.commit("By a person");
    await repo.commit("By the session");
    await repo.git("checkout", "-q", "main");
    await repo.unhooked.commit("Upstream");
    await addNote(repo, "byline:codex/s2");
    await repo.git("rebase", "-q", "main", "topic");
    expect(await marks(repo))
      .toEqual([`wrote:-/${SESSION}`, `replayed:-/${SESSION}`, "inferred:codex/s2", "-"]);
    expect(await marks(repo, "--session", SESSION, "-n", "1")).toEqual([`wrote:-/${SESSION}`]);
    expect(await marks(repo, "--agent", "codex")).toEqual(["inferred:codex/s2"]);
    expect(await json(repo, "log", "topic..main")).toEqual([]);
  });

  test("takes paths with no range, and says when a filter leaves nothing", async ({ repo }) => {
    await repo.commit("One", { a: "1" });
    await repo.unhooked.commit("Two", { b: "2" });
    expect(await marks(repo, "a")).toEqual([`wrote:-/${SESSION}`]);
    expect((await json(repo, "stats", "a", "b")).total.commits).toBe(2);
    expect(await repo.byline("log", "--session", "typo"))
      .toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("no commit here") });
  });

  test.for([
    [
      "a forge's squash",
      "T (#1)\n\n* A\n\nAgent-Session: a\r\n\n* B\n\nAgent-Session: b\n\n* C",
      "wrote:-/a wrote:-/b",
    ],
    [
      "git's squash",
      "Squashed commit of the following:\n\ncommit 1\n\n    A\n\n    Agent-Session: a",
      "wrote:-/a",
    ],
    [
      "a quotation",
      "Agent-Session: a\n\nIt adds\n\n    Agent-Session: b\nAgent-Session: <id>",
      "-",
    ],
    [
      "Claude-Session",
      "T\n\nClaude-Session: https://claude.ai/code/session_01A\nCo-Authored-By: Claude <noreply@anthropic.com>",
      "wrote:claude/session_01A",
    ],
    [
      "Agent-Logs-Url",
      "T\n\nAgent-Logs-Url: https://github.com/o/r/sessions/ab-12",
      "wrote:copilot/ab-12",
    ],
    ["a look-alike URL", "T\n\nClaude-Session: https://other.example/code/session_01A", "-"],
    [
      "co-authors",
      "T\n\nCo-authored-by: aider (m) <aider@aider.chat>\nCo-authored-by: Sam <sam@example.com>",
      "coauthored:aider/-",
    ],
  ])("reads %s", async ([, message, expected], { box }) => {
    const repo = await box.init("repo");
    await repo.git("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-m", message);
    expect(await marks(repo)).toEqual([expected]);
  });

  test("reads Beacon's notes", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit("One");
    await addNote(repo, "beacon:claude_code/0f8e https://b.example/x\nprose", "HEAD", "beacon");
    await addNote(
      repo,
      "beacon:claude_code/0f8e\nbeacon:other/x1",
      "HEAD",
      "beacon-remotes/origin",
    );
    expect(await marks(repo)).toEqual(["inferred:claude/0f8e inferred:other/x1"]);
  });

  test("finds every note in a history that is longer than a pipe holds", async ({ box }) => {
    const repo = await box.init("repo");
    const header = (ref: string) => `commit ${ref}\ncommitter A <a@example.com> 1 +0000\n`;
    const numbers = Array.from({ length: 1500 }, (_, i) => i + 1);
    const input =
      numbers.map((n) =>
        `${header("refs/heads/main").replace("\n", `\nmark :${n}\n`)}data <<E\né${n}\nE\n`
      ).join("") +
      `${header("refs/notes/byline")}data 0\n` +
      numbers.map((n) => `N inline :${n}\ndata <<E\nbyline:amp/s${n}\nE\n`).join("");
    await repo.must(["git", "fast-import", "--quiet"], { input });
    expect(
      (await json(repo, "log")).map(({ subject, sessions }) => `${subject} ${sessions[0].session}`),
    )
      .toEqual(numbers.reverse().map((n) => `é${n} s${n}`));
    expect(await marks(repo, "-n", "1")).toEqual(["inferred:amp/s1500"]);
  });

  test("prints nothing before the first commit, and names a bad range", async ({ box }) => {
    const repo = await box.init("repo");
    expect(await repo.byline("log")).toMatchObject({ code: 0, stdout: "" });
    expect(await repo.byline("log", "a..b")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/'a\.\.b'.*\nhint: /),
    });
    expect((await repo.byline("log", "--", "--output=x")).code).toBe(2);
    expect(repo.read("x")).toBeUndefined();
  });
});

describe("show", () => {
  test("follows a hash that no longer exists to what it became", async ({ repo }) => {
    const first = await repo.commit("First");
    await repo.git("commit", "-q", "--amend", "-m", "Second");
    await repo.git("commit", "-q", "--amend", "-m", "Third");
    await repo.sh("rm -f .git/ORIG_HEAD; git reflog expire --expire=now --all; git prune");
    expect(await json(repo, "show", first.slice(0, 8))).toMatchObject({
      commit: first,
      exists: false,
      rewrites: [{ old: first, mode: "amend", session: SESSION }, { new: await repo.rev("HEAD") }],
      became: [{ subject: "Third", sessions: [{ relation: "wrote", session: SESSION }] }],
    });
    expect((await json(repo, "show", "HEAD")).rewrites).toHaveLength(2);
  });

  test("knows a lost commit that only a journal names", async ({ repo }) => {
    seedJournal(repo, "s1", [{ event: "commit", "vcs.ref.head.revision": "ab12".repeat(10) }]);
    expect((await json(repo, "show", "ab12ab12")).sessions).toMatchObject([{
      relation: "wrote",
      session: "s1",
    }]);
    expect(await repo.byline("show", "ab13ab13")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/is no commit or session/),
    });
  });

  test("tells a session's story, and export gives its whole record", async ({ box, repo, remote: _ }) => {
    await agentWrites(repo, "own-id", { "src/a.ts": "a\n" });
    const commit = await commitAll(repo);
    await repo.git("push", "-q");
    const story = await json(repo, "show", SESSION.slice(-6));
    expect(story).toMatchObject({ agents: ["claude"], files: ["src/a.ts"], commits: [{ commit }] });
    expect(story.timeline.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["tool", "link", "push"]),
    );
    const exported = await json(box, "session", "export", `byline:claude/${SESSION}`);
    expect(exported.events).toEqual(box.journal());
    expect((await box.byline("session", "export", SESSION)).stdout).toContain("wrote src/a.ts");
    expect((await box.byline("session", "export", "../x")).code).toBe(2);
  });

  test("shows denials and gaps, and a session that only commits name", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit(tagged("Elsewhere", "s2"));
    seedJournal(repo, "s1", [
      { event: "decision", decision: "deny", rule: "no-force", command: "git push -f" },
      { event: "gap", reason: "hooks were off" },
    ]);
    expect((await repo.byline("show", "s1")).stdout).toMatch(
      /denial\t.*no-force: git push -f\n.*gap\t.*hooks were off/,
    );
    expect(await json(repo, "show", "s2")).toMatchObject({
      timeline: [],
      commits: [{ subject: "Elsewhere" }],
    });
  });
});

describe("blame and stats", () => {
  async function history(repo: Repo) {
    seedJournal(repo, "s1", [{ event: "session.start", agent: "claude", model: "m1" }]);
    const person = await repo.commit("Person", { f: "1\n2\n3\n" });
    const agent = await repo.commit(tagged("Agent", "s1"), { f: "1\ntwo\n3\n4\n" });
    await repo.git("mv", "f", "g");
    await repo.commit("Shared", { h: "h\n" });
    await addNote(repo, "byline:claude/s2\nbyline:claude/s3");
    return { person, agent };
  }

  test("blame gives each line its commit's sessions, and says that is all it knows", async ({ box }) => {
    const repo = await box.init("repo");
    const { person, agent } = await history(repo);
    repo.write("g", "1\ntwo\nthree\n");
    await repo.git("config", "blame.ignoreRevsFile", "missing");
    expect(await repo.byline("blame", "g")).toMatchObject({
      stdout: `${person}\t-\t1\t1\n${agent}\twrote:claude/s1\t2\ttwo\nuncommitted\t-\t3\tthree\n`,
      stderr: expect.stringMatching(/commit level/),
    });
    expect(await json(repo, "blame", "g", "--rev", "HEAD", "-L", "4,4")).toMatchObject({
      level: "commit",
      lines: [{ line: 4, commit: agent }],
      commits: { [agent]: { sessions: [{ model: "m1" }] } },
    });
    expect((await repo.byline("blame", "nope")).code).toBe(2);
  });

  test("stats counts a shared commit once for its agent, whatever the config", async ({ box }) => {
    const repo = await box.init("repo");
    await history(repo);
    await repo.sh(
      "git config diff.renames false; git config log.showRoot false; git config color.ui always",
    );
    expect(
      (await repo.byline("stats")).stdout.trimEnd().split("\n").map((l) => l.replaceAll("\t", " ")),
    ).toEqual([
      "total agents wrote 1 2 1",
      "total agents inferred 1 1 0",
      "total no agent - 1 3 0",
      "total all - 3 6 1",
      "agent claude wrote 1 2 1",
      "agent claude inferred 1 1 0",
      "model m1 wrote 1 2 1",
      "model unknown inferred 1 1 0",
      "session s1 wrote 1 2 1",
      "session s2 inferred 1 1 0",
      "session s3 inferred 1 1 0",
    ]);
  });

  test("a shallow clone's first commit is not given the lines from before it", async ({ box }) => {
    const repo = await box.init("repo");
    await history(repo);
    const clone = await box.clone(repo, "clone", "--depth=2");
    expect((await json(clone, "blame", "g")).lines[0]).toMatchObject({
      commit: null,
      state: "shallow",
    });
    expect(await json(clone, "stats")).toMatchObject({
      shallow: true,
      total: { commits: 2, added: 1 },
    });
  });
});

describe("on a terminal", () => {
  /** Runs byline under a pseudo-terminal. */
  async function onTerminal(repo: Repo, args: string, env: Record<string, string> = {}) {
    const line = `'${EXECUTABLE}' ${args}`;
    const words = Deno.build.os === "linux"
      ? ["-qec", line, "/dev/null"]
      : ["-q", "/dev/null", "sh", "-c", line];
    return await repo.must(["script", ...words], {
      env: { TERM: "xterm", GIT_PAGER: "cat", ...env },
    });
  }

  test("there is colour unless NO_COLOR is set, and recorded text drives nothing", async ({ box }) => {
    const repo = await box.init("repo");
    const hostile = "\x1b]0;title\x07\x9b2J";
    seedJournal(repo, "s1", [{
      event: "tool",
      tool: hostile,
      agent: hostile,
      model: hostile,
      files: [hostile],
    }]);
    await repo.with({ GIT_AUTHOR_NAME: `A${hostile}` }).commit(tagged(hostile, "s1"), {
      f: hostile,
    });
    expect(await onTerminal(repo, "log")).toContain("\x1b[32mwrote");
    expect((await repo.byline("log")).stdout).not.toMatch(/[^\P{Cc}\t\n]/u);
    for (
      const args of [
        "log",
        "show HEAD",
        "show s1",
        "blame f",
        "stats",
        "log --json",
        "show s1 --json",
      ]
    ) {
      const output = await onTerminal(repo, args, { NO_COLOR: "1" });
      expect(output).toContain("]0;title");
      expect(output.replace(/[\r\n]/g, "")).not.toMatch(/\p{Cc}/u);
    }
  });

  test("git's pager is used, and a missing one loses nothing", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit("Subject");
    expect(await onTerminal(repo, "log", { GIT_PAGER: "tr a-z A-Z" })).toContain("SUBJECT");
    expect(await onTerminal(repo, "log", { GIT_PAGER: "no-such-pager" })).toContain("Subject");
  });
});

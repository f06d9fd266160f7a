import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import {
  addNote,
  agentRuns,
  agentWrites,
  commitAll,
  json,
  noteOf,
  seedJournal,
} from "../support/links.ts";

test.beforeEach(async ({ box, repo }) => {
  box.endSession();
  // The budget has a test of its own; the others must not depend on the machine's load.
  await repo.git("config", "byline.commit.budget", "100000");
});

describe("post-commit", () => {
  test("links a person's commit of an agent's work, silently, and never as wrote", async ({ box, repo }) => {
    await repo.git("remote", "add", "origin", "https://me:hunter2@example.com/r.git?token=abc");
    await agentWrites(repo, "s1", { "src/é a.txt": "a\n" });
    await repo.git("add", "-A");
    expect(await repo.run(["git", "commit", "-qm", "Mine"])).toMatchObject({
      stdout: "",
      stderr: "",
    });
    expect(await noteOf(repo)).toEqual(["byline:claude/s1"]);
    expect(await repo.messageOf()).toBe("Mine\n");
    expect(box.journal("s1").filter(({ event }) => event === "link")).toMatchObject([{
      fidelity: "inferred",
      files: 1,
      "vcs.ref.head.revision": await repo.rev("HEAD"),
      "vcs.ref.head.name": "main",
      "vcs.repository.url.full": "https://example.com/r.git",
    }]);
  });

  test("orders by overlap, then recency, and leaves out a session with none", async ({ repo }) => {
    await agentWrites(repo, "most", { a: "1\n", b: "1\n" });
    await agentWrites(repo, "earlier", { c: "1\n" });
    await agentWrites(repo, "later", { a: "2\n" });
    await agentWrites(repo, "elsewhere", { d: "1\n" });
    await repo.git("add", "a", "b", "c");
    await repo.git("commit", "-qm", "Three files");
    expect(await noteOf(repo)).toEqual(
      ["most", "later", "earlier"].map((s) => `byline:claude/${s}`),
    );
  });

  test("counts both sides of a rename, and a folder that was removed whole", async ({ repo }) => {
    await repo.commit("Add", { old: "text\n", "folder/deep/x": "x\n" });
    await agentWrites(repo, "old-side", { old: "text\n" });
    await repo.git("mv", "old", "new");
    await agentRuns(repo, "remover", "rm -r folder");
    await commitAll(repo);
    expect(await noteOf(repo)).toEqual(["byline:claude/remover", "byline:claude/old-side"]);
  });

  test("counts only the resolved files of a merge", async ({ repo }) => {
    const lines = (first: string, last: string) => `${first}\n${"-\n".repeat(20)}${last}\n`;
    await repo.commit("Base", { clash: "base\n", both: lines("a", "z") });
    await repo.git("checkout", "-qb", "side");
    await agentWrites(repo, "side", { both: lines("A", "z"), brought: "new\n" });
    await repo.stage({ clash: "side\n" });
    await commitAll(repo);
    await repo.git("checkout", "-q", "main");
    await repo.commit("Main", { clash: "main\n", both: lines("a", "Z") });
    expect((await repo.run(["git", "merge", "side"])).code).toBe(1);
    await agentWrites(repo, "resolver", { clash: "main and side\n" });
    await commitAll(repo, "Merge");
    expect(await noteOf(repo)).toEqual(["byline:claude/resolver"]);
  });

  test("keeps worktrees apart", async ({ box, repo }) => {
    await repo.git("worktree", "add", "-q", "../other");
    await agentWrites(box.at("other"), "s1", { same: "theirs\n" });
    await repo.commit("Mine", { same: "mine\n" });
    await commitAll(box.at("other"));
    expect(await noteOf(repo)).toEqual([]);
    expect(await noteOf(repo, "other")).toEqual(["byline:claude/s1"]);
  });

  test("does not attribute a cherry-pick or a revert afresh, even after a conflict", async ({ repo }) => {
    await repo.commit("Base", { f: "0\n" });
    await repo.git("checkout", "-qb", "side");
    const clean = await repo.commit("Clean", { g: "1\n" });
    const clash = await repo.commit("Clash", { f: "side\n" });
    await repo.git("checkout", "-q", "main");
    await agentWrites(repo, "s1", { f: "main\n", g: "1\n" });
    repo.path.join("g").removeSync();
    const own = await commitAll(repo);
    await repo.git("cherry-pick", clean);
    await repo.git("revert", "--no-edit", "HEAD");
    for (const [command, commit] of [["cherry-pick", clash], ["revert", own]]) {
      expect((await repo.run(["git", command, commit])).code).toBe(1);
      await repo.stage({ f: `after ${command}\n` });
      await repo.with({ GIT_EDITOR: "true" }).git(command, "--continue");
    }
    expect((await json(repo, "notes")).map(({ commit }) => commit)).toEqual([own]);
  });

  test("gives up silently when its time is spent, and status counts that", async ({ repo }) => {
    await agentWrites(repo, "s1", { a: "a\n" });
    await repo.git("add", "-A");
    const env = { BYLINE_COMMIT_BUDGET: "0" };
    expect(await repo.run(["git", "commit", "-qm", "Late"], { env })).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(await noteOf(repo)).toEqual([]);
    expect((await json(repo, "status")).overruns).toMatchObject({
      count: 1,
      last: { hook: "post-commit" },
    });
    await repo.byline("link");
    expect(await noteOf(repo)).toEqual(["byline:claude/s1"]);
  });

  test("forgets old writes, and with them the launcher's reason to start it", async ({ repo }) => {
    repo.write(".git/byline/writes/1/7", "");
    await repo.commit("Plain");
    expect(repo.path.join(".git/byline/writes").existsSync()).toBe(false);
  });

  test("20 worktrees committing at once lose no link", async ({ box, repo }) => {
    const names = Array.from({ length: 20 }, (_, i) => `w${i}`);
    for (const name of names) await repo.git("worktree", "add", "-q", `../${name}`);
    await Promise.all(names.map((name) => agentWrites(box.at(name), name, { file: name })));
    await Promise.all(names.map((name) => commitAll(box.at(name))));
    for (const name of names) expect(await noteOf(repo, name)).toEqual([`byline:claude/${name}`]);
  });
});

describe("byline link", () => {
  const at = (minutes: number) => ({
    GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000) - minutes * 60} +0000`,
  });

  test.for([
    { parent: 20, linked: ["100"] },
    { parent: 600, linked: ["100", "200", "500"] },
    { parent: 5000, linked: ["100", "200", "500", "1400"] },
  ])(
    "with a parent $parent minutes old reaches back to $linked",
    async ({ parent, linked }, { repo }) => {
      await repo.with(at(parent)).commit("Parent");
      await repo.with(at(10)).commit("Child", { f: "f\n" });
      for (const minutes of [5, 100, 200, 500, 1400, 1500]) {
        const event = { event: "tool", agent: "codex", repository: `${repo.path}`, files: ["f"] };
        seedJournal(repo, `${minutes}`, [{ ...event, minutes }]);
      }
      expect((await json(repo, "link", "--dry-run")).links.map(({ session }) => session)).toEqual(
        linked,
      );
      expect(await noteOf(repo)).toEqual([]);
    },
  );

  test("adds only what is new, and keeps the note's other bytes", async ({ box, repo }) => {
    await agentWrites(repo, "s1", { a: "a\n" });
    const commit = (await commitAll(repo.unhooked)).slice(0, 10);
    const note = Uint8Array.from("caf\xe9\n\nbyline:codex/mate\n", (char) => char.charCodeAt(0));
    await repo.git("notes", "--ref", "byline", "add", "-F", box.write("note", note));
    expect((await repo.byline("link")).stdout).toBe(`${commit}\tlinked\tclaude/s1\t1 of 1 file\n`);
    expect((await repo.byline("link")).stdout).toContain("already linked");
    const { bytes } = await repo.run(["git", "notes", "--ref", "byline", "show"]);
    expect(String.fromCharCode(...bytes)).toBe("caf\xe9\n\nbyline:codex/mate\nbyline:claude/s1\n");
    expect(box.journal("s1").filter(({ event }) => event === "link")).toHaveLength(1);
  });

  test("refuses a name that is no commit", async ({ repo }) => {
    expect(await repo.byline("link", "nope")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/'nope' is not a commit/),
    });
  });
});

describe("rewrites", () => {
  test("an amend keeps the link once, even when git copies notes too", async ({ repo }) => {
    await repo.git("config", "notes.rewriteRef", "refs/notes/*");
    await agentWrites(repo, "s1", { a: "a\n" });
    await commitAll(repo);
    await repo.git("commit", "-q", "--amend", "-m", "Reworded");
    expect(await noteOf(repo)).toEqual(["byline:claude/s1"]);
  });

  test("a fixup links to both sessions", async ({ repo }) => {
    await agentWrites(repo, "s1", { a: "a\n" });
    await commitAll(repo, "First");
    await agentWrites(repo, "s2", { b: "b\n" });
    await commitAll(repo, "fixup! First");
    await repo.with({ GIT_EDITOR: "true" }).git("rebase", "-qi", "--autosquash", "HEAD~2");
    expect(await noteOf(repo)).toEqual(["byline:claude/s1", "byline:claude/s2"]);
  });

  test("links follow 'pull --rebase', and a person's replayed commit gains none", async ({ box, repo, remote }) => {
    const mate = await box.clone(remote, "mate");
    await mate.commit("Theirs");
    await mate.git("push", "-q");
    await repo.commit("By hand", { a: "person\n" });
    await agentWrites(repo, "s1", { a: "agent\n" });
    const before = await commitAll(repo);
    await repo.git("pull", "-q", "--rebase");
    expect(await repo.rev("HEAD")).not.toBe(before);
    expect([await noteOf(repo), await noteOf(repo, "HEAD~")]).toEqual([["byline:claude/s1"], []]);
  });

  test.for(["--merge", "--apply"])(
    "a commit that 'rebase %s' skips gives its link to no other",
    async (backend, { repo }) => {
      await repo.git("checkout", "-qb", "topic");
      for (const name of ["a", "b", "c"]) {
        await repo.commit(name, { [name]: "agent\n" });
        await addNote(repo, `byline:claude/${name}`);
      }
      await repo.git("checkout", "-q", "main");
      await repo.commit("Upstream", { a: "person\n", c: "person\n" });
      // Makes the file that tells the launcher that there are links here.
      await repo.byline("notes", "share", "on");
      await repo.run(["git", "rebase", backend, "main", "topic"]);
      await repo.run(["git", "rebase", "--skip"]);
      await repo.git("rebase", "--skip");
      expect([await noteOf(repo), await noteOf(repo, "main")]).toEqual([["byline:claude/b"], []]);
    },
  );

  test("links follow a re-tag", async ({ box, repo, remote: _ }) => {
    box.startSession();
    await agentWrites(repo, "own-id", { a: "a\n" });
    const before = await commitAll(repo.unhooked);
    await repo.byline("link");
    await repo.run(["git", "push"]);
    expect(await repo.rev("HEAD")).not.toBe(before);
    expect(await noteOf(repo)).toEqual([`byline:claude/${SESSION}`]);
  });

  test("a squash by 'reset --soft' loses the trailers but is linked again by its files", async ({ repo }) => {
    for (const session of ["s1", "s2"]) {
      await agentWrites(repo, session, { [session]: "text\n" });
      await commitAll(repo.with({ BYLINE_SESSION: session }));
    }
    await repo.commit("By hand");
    await repo.git("reset", "-q", "--soft", "HEAD~3");
    await repo.git("commit", "-qm", "Squashed");
    expect((await json(repo, "show", "HEAD")).sessions).toMatchObject([
      { relation: "inferred", session: "s2" },
      { relation: "inferred", session: "s1" },
    ]);
  });
});

test("a note's URL is shown only when it is the one that byline.sessionUrl gives", async ({ repo }) => {
  await repo.git("config", "byline.sessionUrl", "https://runs.example.com/{id}");
  await agentWrites(repo, "s1", { a: "a\n" });
  await commitAll(repo);
  const [own] = await noteOf(repo);
  expect(own).toBe("byline:claude/s1 https://runs.example.com/s1");
  await addNote(repo, `${own}\nbyline:codex/s2 https://runs.example.com.other.example/s2`);
  const [{ sessions }] = await json(repo, "notes");
  expect(sessions.map(({ url }) => url)).toEqual(["https://runs.example.com/s1", undefined]);
});

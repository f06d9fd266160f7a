import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import {
  capturesIn,
  LONG_AGO,
  manyCommits,
  person,
  push,
  pushTwice,
  QUIET,
  rawOf,
  warned,
} from "../support/push.ts";

const now = () => Math.floor(Date.now() / 1000);

describe("which commits are tagged", () => {
  test("the session's untagged commits are, in one line, and the retry goes through", async ({ box, repo, remote }) => {
    const first = await repo.unhooked.commit("One");
    const old = await repo.unhooked.commit("Two");
    repo.write("README.md", "dirty\n");
    await repo.stage();
    const status = await repo.git("status", "--porcelain");

    expect(await push(repo)).toEqual({
      code: 1,
      said:
        `byline: tagged 2 commits on main with session ${SESSION}; nothing was pushed, so run the same push again`,
    });
    expect(capturesIn(box)).toEqual([]);
    expect(await push(repo)).toEqual(QUIET);
    expect(await remote.messageOf("main")).toBe(`Two\n\nAgent-Session: ${SESSION}\n`);
    expect(await remote.sessionsOf("main~1")).toEqual([SESSION]);
    expect(await repo.git("status", "--porcelain")).toBe(status);
    expect(await repo.rev("main@{1}")).toBe(old);
    expect(await repo.git("reflog", "-1", "--format=%gs", "main")).toMatch(/^byline: tag/);
    expect(box.read(`artifacts/_provenance/${SESSION}.log`)).toContain(
      `\tretag\t${first}\t${await repo.rev("HEAD~1")}\t${repo.path}/.git\t`,
    );
  });

  test("what any remote has is left alone", async ({ box, repo, remote }) => {
    const upstream = await box.clone(remote, "upstream");
    const theirs = await upstream.unhooked.commit("Upstream");
    await repo.git("remote", "add", "upstream", `${upstream.path}`);
    await repo.git("fetch", "-q", "upstream");
    await repo.unhooked.commit("Mine");
    await repo.unhooked.git("merge", "-q", "--no-edit", "upstream/main");

    expect((await pushTwice(repo)).first).toContain("tagged 2 commits");
    expect(await remote.rev("main^2")).toBe(theirs);
    expect(capturesIn(box)).toMatchObject([{ commits: 2 }]);
  });

  test("a remote tip bounds a push by URL", async ({ repo, remote }) => {
    const published = await repo.unhooked.commit("Published");
    await repo.unhooked.git("push", "-q", `file://${remote.path}`, "main");
    await repo.git("remote", "remove", "origin");
    await repo.unhooked.commit("New");
    await pushTwice(repo, `file://${remote.path}`, "main");
    expect(await remote.rev("main~1")).toBe(published);
  });

  test("other people's and other sessions' commits gain nothing", async ({ repo, remote }) => {
    await repo.unhooked.with({ GIT_AUTHOR_DATE: LONG_AGO }).commit("Replayed");
    await repo.unhooked.with({ GIT_COMMITTER_DATE: LONG_AGO }).commit("Early");
    const below = await repo.unhooked.commit("Other\n\nAgent-Session: other");
    await repo.unhooked.commit("Mine");
    await repo.unhooked.with({ GIT_COMMITTER_EMAIL: "person@example.com" }).commit("Theirs");
    const above = await rawOf(repo, "HEAD");

    const { retry } = await pushTwice(repo);
    expect(retry).toMatch(
      /^byline: pushing 3 commits \(.*\) with no session tag\nhint: .*byline tag <range>/,
    );
    expect(await remote.rev("main~2")).toBe(below);
    expect(await remote.sessionsOf("main~1")).toEqual([SESSION]);
    expect(await rawOf(remote, "main")).toBe(
      above.replace(/^parent .*/m, `parent ${await repo.rev("HEAD~1")}`),
    );
  });

  test("a branch fetched by URL is not the session's", async ({ box, repo, remote }) => {
    const other = await box.clone(remote, "other");
    const theirs = await other.unhooked.commit("Same name, same hour");
    await repo.git("pull", "-q", "--ff-only", `${other.path}`, "main");
    expect(await push(repo)).toEqual(warned("was fetched from"));
    expect(await remote.rev("main")).toBe(theirs);
  });

  test("an id that an agent exported only gets the notice", async ({ box, repo, remote }) => {
    box.endSession();
    const old = await repo.unhooked.commit("Untagged");
    const result = await push(repo.with({ CLAUDE_CODE_SESSION_ID: "exported" }));
    expect(result).toEqual(warned("with no session tag"));
    expect(await remote.rev("main")).toBe(old);
  });

  test("BYLINE_SESSION starts when it is first seen", async ({ repo, remote }) => {
    const earlier = `@${now() - 30} +0000`;
    const before = await repo.unhooked.with({ GIT_AUTHOR_DATE: earlier }).commit("Before");
    const agent = repo.with({ BYLINE_SESSION: "variable" });
    await agent.commit("Seen");
    await repo.unhooked.commit("After");
    await pushTwice(agent);
    expect(await remote.sessionsOf("main")).toEqual(["variable"]);
    expect(await remote.rev("main~2")).toBe(before);
  });

  test("byline.retag: off and a bad value leave commits alone, all takes anyone's", async ({ repo, remote }) => {
    for (
      const [mode, said] of [["off", "no session tag"], ["yes", "bad value 'yes' for byline.retag"]]
    ) {
      const old = await repo.unhooked.commit(mode);
      expect(await push(repo.with({ BYLINE_RETAG: mode }))).toEqual(warned(said));
      expect(await remote.rev("main")).toBe(old);
    }
    await person(repo).commit("Theirs");
    await repo.git("config", "byline.retag", "all");
    expect((await pushTwice(repo)).first).toContain("tagged 1 commit on");
  });

  test("notes and stashes are neither tagged nor captured", async ({ box, repo, remote: _ }) => {
    await repo.git("notes", "add", "-m", "note");
    await repo.stage();
    await repo.git("stash", "-q");
    const refspecs = ["refs/notes/commits", "refs/stash:refs/heads/saved"];
    expect(await push(repo, "origin", ...refspecs)).toEqual(QUIET);
    expect(capturesIn(box)).toEqual([]);
  });

  test("a message that cannot be tagged does not stop the push for ever", async ({ repo, remote }) => {
    await repo.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "");
    await repo.unhooked.commit("Notes\n\nabove\n---\nbelow");
    expect((await pushTwice(repo)).retry).toMatch(/cannot tag 1 commit .*: the message is empty/);
    expect(await remote.sessionsOf("main")).toEqual([SESSION]);
    expect(await remote.messageOf("main~1")).toBe("");
  });
});

describe("how the push names its commits", () => {
  test("HEAD is resolved to its branch", async ({ repo, remote }) => {
    for (const refspec of ["HEAD", "@", "HEAD:refs/heads/x"]) {
      await repo.unhooked.commit(refspec);
      await pushTwice(repo, "origin", refspec);
    }
    expect(await remote.sessionsOf("x")).toEqual([SESSION]);
  });

  test("anything that is no branch gets a warning", async ({ repo, remote }) => {
    await repo.git("switch", "-q", "--detach");
    for (const source of ["HEAD", "HEAD~0", "HEAD@{0 seconds ago}", undefined]) {
      const id = await repo.unhooked.commit("Untagged");
      const result = await push(repo, "origin", `${source ?? id}:refs/heads/x`);
      expect(result).toEqual(warned("is not a branch"));
      expect([await remote.rev("x"), await repo.rev("HEAD")]).toEqual([id, id]);
    }
  });

  test("with nothing to bound it, work starts at the session's first commit", async ({ box }) => {
    const [repo, empty] = [await box.init("repo"), await box.init("empty.git", "--bare")];
    await person(repo).commit("Old");
    const base = await person(repo).commit("Older");
    await box.install();
    box.startSession();
    await repo.unhooked.commit("Mine");
    await pushTwice(repo, `${empty.path}`, "main");
    expect(await empty.rev("main~1")).toBe(base);

    await repo.git("switch", "-q", "--orphan", "orphan");
    await repo.unhooked.commit("Root");
    await pushTwice(repo, `${empty.path}`, "orphan");
    expect(await empty.sessionsOf("orphan")).toEqual([SESSION]);
    expect(capturesIn(box)).toMatchObject([{ commits: 1, prerequisites: [base] }, {
      commits: 1,
      prerequisites: [],
    }]);
  });

  test("of a very long history only the newest commits are read", async ({ box, repo, remote: _ }) => {
    await manyCommits(repo, 20_100, "Agent-Session: other");
    const base = await repo.rev("main");
    await repo.unhooked.sh("git reset -q; git commit -q --allow-empty -m Mine");
    for (const code of [1, 0]) {
      const input = `refs/heads/main ${await repo.rev("main")} refs/heads/new ${"0".repeat(40)}\n`;
      expect((await repo.run([EXECUTABLE, "hook", "pre-push", "origin", "url"], { input })).code)
        .toBe(code);
    }
    expect(capturesIn(box)).toMatchObject([{ commits: 1, prerequisites: [base] }]);
  });

  test("a dry run changes and captures nothing", async ({ box, repo, remote: _ }) => {
    const old = await repo.unhooked.commit("Untagged");
    await repo.git("config", "alias.try", "push -qn");
    const said = "byline: a real push would first tag 1 commit on main";
    expect(await push(repo, "--dry")).toEqual({ code: 0, said });
    expect(await repo.run(["git", "try"])).toMatchObject({ code: 0, stderr: `${said}\n` });
    expect(await repo.rev("HEAD")).toBe(old);
    expect(capturesIn(box)).toEqual([]);
  });
});

test("the number of git processes does not grow with the commits", async ({ box, repo, remote: _ }) => {
  const counts = [];
  for (const commits of [1, 2, 60]) {
    await manyCommits(repo, commits);
    await pushTwice(repo.with({ GIT_TRACE: `${box.path}/trace-${commits}` }));
    counts.push(box.read(`trace-${commits}`)!.match(/built-in: git /g)!.length);
  }
  // A session's first push also looks for a policy.
  expect(counts[2]).toBe(counts[1]);
});

test("a re-tag needs no temporary folder", async ({ box, repo, remote }) => {
  await repo.unhooked.commit("Untagged");
  await pushTwice(repo.with({ TMPDIR: `${box.path}/none` }));
  expect(await remote.sessionsOf("main")).toEqual([SESSION]);
});

describe("byline tag", () => {
  test("tags a range, or one commit alone, whoever made it", async ({ repo, remote: _ }) => {
    const first = await person(repo).commit("One");
    const second = await person(repo).commit("Two");
    expect((await repo.byline("tag", "-n", "origin/main..")).stdout).toBe(
      `would tag 2 commits on main with session ${SESSION}\n`,
    );
    const { stdout } = await repo.byline("tag", "HEAD", "--session", "named", "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      tagged: [second],
      rewritten: { [second]: await repo.rev("HEAD") },
    });
    expect(await repo.rev("HEAD~1")).toBe(first);

    expect((await repo.byline("tag", "origin/main..HEAD")).code).toBe(0);
    expect([await repo.sessionsOf("HEAD~1"), await repo.sessionsOf()]).toEqual([[SESSION], [
      "named",
    ]]);
    expect((await repo.byline("tag", "origin/main..HEAD")).stdout).toBe("no untagged commits\n");
  });

  test("rewrites published commits only with --force, and moves a detached HEAD", async ({ repo, remote: _ }) => {
    await repo.git("switch", "-q", "--detach");
    expect(await repo.byline("tag", "HEAD")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect(await repo.sessionsOf()).toEqual([]);
    expect((await repo.byline("tag", "--force", "HEAD")).code).toBe(0);
    expect([await repo.sessionsOf(), await repo.sessionsOf("main")]).toEqual([[SESSION], [
      SESSION,
    ]]);
  });

  test("refuses bad input", async ({ box, repo }) => {
    for (
      const args of [["nope"], ["nope..HEAD"], ["--", "--all"], ["README.md"], [
        "HEAD",
        "--session",
        "a/b",
      ]]
    ) {
      expect(await repo.byline("tag", ...args)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/^byline: .*\nhint: .*\n$/),
      });
    }
    box.endSession();
    expect((await repo.byline("tag", "HEAD")).stderr).toContain("no session");
    expect(await repo.sessionsOf()).toEqual([]);
  });
});

import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import {
  beforeGit,
  capturesIn,
  LONG_AGO,
  manyCommits,
  person,
  push,
  pushTwice,
  rawCommit,
  rawOf,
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
    expect(await push(repo)).toEqual({ code: 0, said: "" });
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
    expect(await push(repo)).toEqual({
      code: 0,
      said: expect.stringContaining("was fetched from"),
    });
    expect(await remote.rev("main")).toBe(theirs);
  });

  test("an id that an agent exported only gets the notice", async ({ box, repo, remote }) => {
    box.endSession();
    const old = await repo.unhooked.commit("Untagged");
    const result = await push(repo.with({ CLAUDE_CODE_SESSION_ID: "exported" }));
    expect(result).toEqual({ code: 0, said: expect.stringContaining("with no session tag") });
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
      expect(await push(repo.with({ BYLINE_RETAG: mode }))).toEqual({
        code: 0,
        said: expect.stringContaining(said),
      });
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
    expect(await push(repo, "origin", ...refspecs)).toEqual({ code: 0, said: "" });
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
      expect(result).toEqual({ code: 0, said: expect.stringContaining("is not a branch") });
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

describe("what a rewrite keeps", () => {
  test("every byte but the tag, whatever the user's config", async ({ repo, remote }) => {
    const headers =
      `author  <sam@example.com> ${now()} -0000\ncommitter Agent <agent@example.com> ${now()} +0530\n` +
      "encoding ISO-8859-1\nchange-id abc\nfolded one\n two\n \n three\n";
    await rawCommit(repo, `${headers}\nCaf\xe9\r\n\r\nstd::vector is used\r\n`);
    await rawCommit(repo, `${headers.replace("author  <", "author Sam Jr. <")}\nNo newline`);
    const before = [await rawOf(repo, "HEAD~1"), await rawOf(repo, "HEAD")];
    for (
      const setting of [
        "log.showSignature true",
        "trailer.separators =",
        "i18n.logOutputEncoding UTF-16",
        "core.autocrlf true",
      ]
    ) {
      await repo.git("config", ...setting.split(" "));
    }
    await pushTwice(repo);
    expect(await rawOf(remote, "main~1")).toBe(`${before[0]}Agent-Session: ${SESSION}\r\n`);
    expect(await rawOf(remote, "main")).toBe(
      `${before[1]}\n\nAgent-Session: ${SESSION}\n`.replace(
        /^parent .*/m,
        `parent ${await remote.rev("main~1")}`,
      ),
    );
  });

  test("notes, and the repository's post-rewrite is told", async ({ repo, remote: _ }) => {
    const old = await repo.unhooked.commit("Noted");
    await repo.git("notes", "add", "-m", "default");
    await repo.git("notes", "--ref", "review", "add", "-m", "reviewed");
    await repo.git("notes", "--ref", "byline", "add", "-m", "byline:claude/linked");
    await repo.git("config", "notes.rewriteRef", "refs/notes/review");
    repo.hook("post-rewrite", '{ echo "$1"; cat; } >>.git/told');
    await pushTwice(repo);
    expect(await repo.git("notes", "show")).toBe("default");
    expect(await repo.git("notes", "--ref", "review", "show")).toBe("reviewed");
    expect(await repo.git("notes", "--ref", "byline", "show")).toBe("byline:claude/linked");
    expect(repo.read(".git/told")).toBe(`rebase\n${old} ${await repo.rev("HEAD")}\n`);
  });

  test("a commit that a replacement hides", async ({ repo, remote }) => {
    await repo.unhooked.commit("Hidden");
    await repo.unhooked.commit("Grafted");
    await repo.git("replace", "--graft", "HEAD", "HEAD~2");
    await pushTwice(repo);
    expect(await remote.git("log", "--format=%s", "main")).toBe("Grafted\nHidden\nStart");
    expect(await remote.sessionsOf("main~1")).toEqual([SESSION]);
  });

  test("the boundary of a shallow clone", async ({ box, repo, remote }) => {
    const cut = await repo.unhooked.commit("Boundary");
    await repo.unhooked.git("push", "-q");
    const shallow = await box.clone(remote, "shallow", "--depth=1");
    await shallow.git("remote", "remove", "origin");
    await shallow.unhooked.commit("Mine");
    const { retry } = await pushTwice(shallow, "-f", `file://${remote.path}`, "main:other");
    expect(retry).toContain("the shallow clone is cut off");
    expect(await remote.rev("other~1")).toBe(cut);
    expect(capturesIn(box)).toMatchObject([{ prerequisites: [await repo.rev("HEAD~1")] }]);
  });

  test("SHA-256 ids, through a re-tag, a capture and a restore", async ({ box, repo: _ }) => {
    const format = "--object-format=sha256";
    const [repo, remote, fresh] = [
      await box.init("a", format),
      await box.init("b.git", "--bare", format),
      await box.init("c", format),
    ];
    await repo.unhooked.commit("One");
    await repo.unhooked.commit("Two");
    await pushTwice(repo, `${remote.path}`, "main");
    await fresh.byline("restore", capturesIn(box)[0].name, "--branch", "back");
    expect(await fresh.rev("back")).toBe(await remote.rev("main"));
    expect(await fresh.sessionsOf("back~1")).toEqual([SESSION]);
  });
});

describe("signatures", () => {
  const NO_SSH = "signing with an SSH key came with git 2.34";
  const signing = async (repo) => {
    await repo.sh(`ssh-keygen -q -t ed25519 -N '' -f .git/key
      echo "agent@example.com $(cat .git/key.pub)" >.git/signers
      git config gpg.format ssh; git config user.signingKey "$PWD/.git/key"
      git config gpg.ssh.allowedSignersFile "$PWD/.git/signers"
      git config commit.gpgSign true; git config log.showSignature true`);
  };

  test("the session's commits are signed again", async ({ box, repo, remote: _, skip }) => {
    skip(!await box.hasGit(34), NO_SSH);
    await signing(repo);
    await repo.unhooked.git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Unsigned");
    await repo.unhooked.commit("Untagged");
    await repo.commit("Tagged");
    await pushTwice(repo);
    const format = "--format=%G? %(trailers:key=Agent-Session,valueonly,separator=)";
    expect(await repo.git("log", "--no-show-signature", "-3", format)).toBe(
      `G ${SESSION}\nG ${SESSION}\nN ${SESSION}`,
    );
  });

  test("nothing is rewritten when the key is gone, or below another's signature", async ({ box, repo, remote, skip }) => {
    skip(!await box.hasGit(34), NO_SSH);
    await signing(repo);
    await repo.unhooked.commit("Mine");
    const theirs = await person(repo).commit("Theirs");
    expect(await push(repo)).toEqual({
      code: 0,
      said: expect.stringContaining("has a signature"),
    });
    expect(await remote.rev("main")).toBe(theirs);

    const mine = await repo.unhooked.commit("Mine");
    repo.path.join(".git/key").removeSync();
    expect(await push(repo)).toEqual({ code: 0, said: expect.stringContaining("cannot re-tag") });
    expect([await remote.rev("main"), await repo.rev("main")]).toEqual([mine, mine]);
  });

  test("a merged signed tag is kept, and so is the commit it names", async ({ box, repo, remote, skip }) => {
    skip(!await box.hasGit(34), NO_SSH);
    await signing(repo);
    await repo.unhooked.sh(`git config commit.gpgSign false
      git switch -qc side; git commit -q --allow-empty -m Side; git tag -s -m Signed signed
      git switch -q main; git merge -q --no-ff --no-edit signed; git tag -d signed`);
    const side = await repo.rev("side");
    expect((await pushTwice(repo)).retry).toContain("holds a signed tag");
    expect(await rawOf(remote, "main")).toContain(`\nmergetag object ${side}\n`);
    expect(await remote.rev("main^2")).toBe(side);
  });
});

describe("other refs and worktrees", () => {
  test("branches that share commits move together", async ({ box, repo, remote }) => {
    await repo.unhooked.commit("Shared");
    await repo.git("worktree", "add", "-q", "--detach", "../detached");
    await repo.git("symbolic-ref", "refs/heads/alias", "refs/heads/main");
    for (const name of ["a", "b", "stacked"]) {
      await repo.git("worktree", "add", "-q", "-b", name, `../${name}`);
      await box.at(name).unhooked.commit(name);
    }
    const { first } = await pushTwice(box.at("a"), "origin", "a", "b");
    expect(first).toContain("tagged 3 commits on a, b, main, stacked");
    expect(first).toContain(`still on the untagged commits: ${box.path}/detached`);
    const shared = await repo.rev("main");
    expect([await remote.rev("a~1"), await remote.rev("b~1"), await repo.rev("stacked~1")]).toEqual(
      [shared, shared, shared],
    );
    expect(await repo.messageOf("stacked")).toBe("stacked\n");
    expect(await box.at("stacked").git("status", "--porcelain")).toBe("");
    expect(await repo.git("symbolic-ref", "refs/heads/alias")).toBe("refs/heads/main");
  });

  test("nothing under a tag is rewritten", async ({ repo, remote }) => {
    const released = await repo.unhooked.commit("Released");
    await repo.git("tag", "-a", "-m", "One", "v1");
    await repo.unhooked.commit("Later");
    expect((await pushTwice(repo, "--follow-tags")).retry).toContain("tag 'v1' would stay");
    expect([await remote.rev("v1^{}"), await remote.rev("main~1")]).toEqual([released, released]);
  });

  test("a branch that is being rebased elsewhere is left", async ({ box, repo, remote }) => {
    await repo.git("worktree", "add", "-q", "-b", "topic", "../topic");
    const topic = box.at("topic");
    const old = await topic.unhooked.commit("Topic");
    await topic.with({ GIT_SEQUENCE_EDITOR: "sed -i.old s/^pick/edit/" }).git(
      "rebase",
      "-qi",
      "main",
    );
    expect(await push(repo, "origin", "topic")).toEqual({
      code: 0,
      said: expect.stringContaining("a rebase is under way"),
    });
    await topic.git("rebase", "--continue");
    expect(await remote.rev("topic")).toBe(old);
  });

  test("a commit that a superproject records is left", async ({ box, repo, remote }) => {
    const outer = await box.init("outer");
    await outer.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      `${remote.path}`,
      "sub",
    );
    const sub = box.at("outer/sub");
    const recorded = await sub.unhooked.commit("Recorded");
    await outer.git("commit", "-qam", "Record");
    await outer.git("update-index", "--cacheinfo", `160000,${await repo.rev("main")},sub`);
    await sub.unhooked.commit("Not recorded");
    expect((await pushTwice(sub)).retry).toContain("the superproject records");
    expect(await remote.rev("main~1")).toBe(recorded);

    const staged = await sub.unhooked.commit("Staged");
    await outer.git("add", "sub");
    expect((await sub.byline("tag", "HEAD")).stderr).toContain("the superproject records");
    await outer.git("commit", "-qm", "Record again");
    await outer.git("remote", "add", "origin", `${(await box.init("outer.git", "--bare")).path}`);
    await outer.git(
      "-c",
      "protocol.file.allow=always",
      "push",
      "--recurse-submodules=on-demand",
      "origin",
      "main",
    );
    expect(await remote.rev("main")).toBe(staged);

    await sub.git("switch", "-q", "--detach");
    await sub.unhooked.commit("Detached");
    expect((await sub.byline("tag", "HEAD")).stdout).toContain("tagged 1 commit on HEAD");
  });

  test("refs kept in a reftable move too", async ({ box, repo: _, skip }) => {
    skip(!await box.hasGit(45), "reftable came with git 2.45");
    const [repo, remote] = [
      await box.init("a", "--ref-format=reftable"),
      await box.init("b.git", "--bare"),
    ];
    await repo.unhooked.commit("One");
    await pushTwice(repo, `${remote.path}`, "HEAD");
    expect(await remote.sessionsOf("main")).toEqual([SESSION]);
  });

  test("a commit made meanwhile is not lost, and then no branch moves", async ({ box, repo, remote }) => {
    const old = await repo.unhooked.commit("Untagged");
    await repo.git("branch", "other");
    const racing = await beforeGit(
      repo,
      box,
      `case "$*" in *hash-object*)
      BYLINE_HOOKS=0 $REAL commit -q --allow-empty -m Meanwhile </dev/null ;; esac`,
    );
    expect(await push(racing)).toEqual({ code: 0, said: expect.stringContaining("cannot re-tag") });
    expect(await repo.messageOf("main")).toBe("Meanwhile\n");
    expect([await repo.rev("main~1"), await repo.rev("other"), await remote.rev("main")]).toEqual([
      old,
      old,
      old,
    ]);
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

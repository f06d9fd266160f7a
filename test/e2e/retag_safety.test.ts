import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import {
  beforeGit,
  capturesIn,
  person,
  push,
  pushTwice,
  rawCommit,
  rawOf,
  warned,
} from "../support/push.ts";
import { useGit } from "../support/wirings.ts";

const now = () => Math.floor(Date.now() / 1000);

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
    expect(await push(repo)).toEqual(warned("has a signature"));
    expect(await remote.rev("main")).toBe(theirs);

    const mine = await repo.unhooked.commit("Mine");
    repo.path.join(".git/key").removeSync();
    expect(await push(repo)).toEqual(warned("cannot re-tag"));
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
    expect(await push(repo, "origin", "topic")).toEqual(warned("a rebase is under way"));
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
    await useGit(box, skip, "2.56");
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
    expect(await push(racing)).toEqual(warned("cannot re-tag"));
    expect(await repo.messageOf("main")).toBe("Meanwhile\n");
    expect([await repo.rev("main~1"), await repo.rev("other"), await remote.rev("main")]).toEqual([
      old,
      old,
      old,
    ]);
  });
});

import { expect, test } from "../support/fixtures.ts";
import { addNote, json, noteOf } from "../support/links.ts";

test.beforeEach(({ box, remote: _ }) => box.endSession());

test("links stay at home until sharing is on, and again once it is off", async ({ repo, remote }) => {
  const config = repo.read(".git/config");
  await repo.commit("One");
  await addNote(repo, "byline:claude/s1");
  await repo.git("push", "-q");
  expect(await remote.git("for-each-ref", "refs/notes")).toBe("");

  await repo.byline("notes", "share", "on");
  await repo.byline("notes", "share", "on");
  // The remote has no notes yet, which must not fail a fetch.
  await repo.git("fetch", "-q");
  await repo.commit("Two");
  await repo.git("push", "-q", "--dry-run");
  expect(await remote.git("for-each-ref", "refs/notes")).toBe("");
  repo.hook("pre-push", "echo ran >>.git/runs");
  expect(await repo.run(["git", "push", "-q"])).toMatchObject({ code: 0, stderr: "" });
  expect(await noteOf(remote, "main~")).toEqual(["byline:claude/s1"]);
  expect(repo.read(".git/runs")).toBe("ran\n");

  await repo.byline("notes", "share", "off");
  expect(repo.read(".git/config")).toBe(`${config}[byline]\n\tshareNotes = false\n`);
});

test("a fetch fills a read-only copy, whose links are read and follow rewrites", async ({ box, repo, remote }) => {
  await repo.commit("One");
  await addNote(repo, "byline:claude/s1");
  await repo.git("push", "-q");
  await repo.byline("notes", "push");
  const mate = await box.clone(remote, "mate");
  await addNote(mate, "byline:codex/s2");
  await mate.byline("notes", "share", "on");
  await mate.git("fetch", "-q");
  expect(await noteOf(mate)).toEqual(["byline:codex/s2"]);
  expect((await json(mate, "log"))[0].sessions).toMatchObject([{ session: "s2" }, {
    session: "s1",
  }]);
  await mate.git("commit", "-q", "--amend", "-m", "Reworded");
  expect(await noteOf(mate)).toEqual(["byline:codex/s2", "byline:claude/s1"]);
});

test("'notes fetch' leaves the clone whole, and FETCH_HEAD alone", async ({ box, repo, remote }) => {
  const mate = await box.clone(remote, "mate");
  expect((await mate.byline("notes", "fetch")).stdout).toBe("origin: has no links\n");
  await addNote(repo, "byline:claude/s1");
  await repo.byline("notes", "push");
  const config = mate.read(".git/config");
  expect((await mate.byline("notes", "fetch")).stdout).toBe("origin: fetched links\n");
  expect([".git/config", ".git/shallow", ".git/FETCH_HEAD"].map((name) => mate.read(name)))
    .toEqual([config, undefined, undefined]);
  expect(await json(mate, "notes")).toHaveLength(1);
});

test("5 clones pushing at once lose no link, and nothing is forced", async ({ box, remote }) => {
  await remote.git("config", "receive.denyNonFastForwards", "true");
  const names = ["a", "b", "c", "d", "e"];
  const clones = await Promise.all(names.map(async (name) => {
    const clone = await box.clone(remote, name);
    await addNote(clone, `byline:claude/${name}`);
    await clone.commit(name);
    await addNote(clone, `byline:codex/${name}`);
    await clone.byline("notes", "share", "on");
    return clone.with({ BYLINE_SHARE_BUDGET: "100000" });
  }));
  await Promise.all(
    clones.map((clone, i) => clone.git("push", "-q", "origin", `main:${names[i]}`)),
  );
  expect((await noteOf(remote, "main")).sort()).toEqual(
    names.map((name) => `byline:claude/${name}`),
  );
  for (const name of names) expect(await noteOf(remote, name)).toEqual([`byline:codex/${name}`]);
});

test("a remote that refuses notes costs one warning, and the code goes", async ({ repo, remote }) => {
  remote.hook("update", "case $1 in refs/notes/*) echo try >>tries; exit 1;; esac");
  const commit = await repo.commit("One");
  await addNote(repo, "byline:claude/s1");
  await repo.byline("notes", "share", "on");
  expect(await repo.run(["git", "push", "-q"])).toMatchObject({
    code: 0,
    stderr:
      "byline: cannot share links: the remote did not take refs/notes/byline: hook declined\n" +
      "hint: run 'byline notes push origin' to try again\n",
  });
  expect([await remote.rev("main"), remote.read("tries")]).toEqual([commit, "try\ntry\n"]);
  expect((await repo.byline("notes", "push")).code).toBe(2);
});

test("a remote that hangs on notes is left at the deadline, and the code goes", async ({ repo, remote }) => {
  remote.hook(
    "update",
    "case $1 in refs/notes/*) while [ -e hang ]; do sleep 0.1; done; exit 1;; esac",
  );
  remote.write("hang", "");
  const commit = await repo.commit("One");
  await addNote(repo, "byline:claude/s1");
  await repo.byline("notes", "share", "on");
  const { code, stderr } = await repo.run(["git", "push", "-q"], {
    env: { BYLINE_SHARE_BUDGET: "1000" },
  });
  remote.path.join("hang").removeSync();
  expect(stderr).toMatch(/^byline: cannot share links: ran out of its 1000 ms/);
  expect([code, await remote.rev("main")]).toEqual([0, commit]);
});

test("a push that itself sends the notes is left to do so", async ({ repo, remote }) => {
  await addNote(repo, "byline:claude/s1");
  await repo.byline("notes", "share", "on");
  await repo.git("push", "-q", "origin", "refs/notes/byline");
  expect(await remote.rev("refs/notes/byline")).toBe(await repo.rev("refs/notes/byline"));
});

test("links go to the push URL when a remote has one", async ({ box, repo, remote }) => {
  const fork = await box.init("fork.git", "--bare");
  await repo.git("config", "remote.origin.pushurl", `${fork.path}`);
  await addNote(repo, "byline:claude/s1");
  await repo.byline("notes", "share", "on");
  await repo.git("push", "-q");
  expect([await noteOf(fork, "main"), await noteOf(remote, "main")]).toEqual([
    ["byline:claude/s1"],
    [],
  ]);
});

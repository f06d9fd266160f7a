import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import { beforeGit, capturesIn, noise, push, QUIET, warned } from "../support/push.ts";

test("a push of many refs packs their history once, and each can be restored", async ({ box, repo, remote }) => {
  const clone = await box.clone(remote, "clone");
  await repo.sh(`export BYLINE_HOOKS=0
    for i in $(seq 20); do git commit -q --allow-empty -m "$i" -m "Agent-Session: ${SESSION}"; git tag -am A v$i; done
    git branch other $(git -c user.name=Person commit-tree -m Theirs -m "Agent-Session: other" HEAD^{tree})`);
  expect(await push(repo, "origin", "--tags", "main", "other")).toEqual(QUIET);
  const captures = capturesIn(box);
  const [holder, ...others] = captures.filter(({ files }) => files["bundle.bundle"]);
  expect([captures.length, holder.commits, others]).toEqual([21, 20, []]);
  expect(captures.filter(({ within }) => within === holder.name)).toHaveLength(20);
  expect((await repo.byline("audit")).code).toBe(0);

  const { name } = captures.find(({ remote_ref }) => remote_ref === "refs/tags/v7");
  expect((await clone.byline("restore", name)).code).toBe(0);
  expect(await clone.rev("v7")).toBe(await repo.rev("v7"));
  holder.path.removeSync({ recursive: true });
  expect((await clone.byline("restore", name)).stderr).toContain(
    `'${holder.name}', which is missing`,
  );
});

describe("what a push destroys", () => {
  test("a rewrite is judged by ancestry, and can be undone from another clone", async ({ box, repo, remote }) => {
    const old = await repo.commit("First");
    await push(repo, "--force");
    await repo.git("commit", "-q", "--amend", "-m", "Second");
    expect(await push(repo, "--force-with-lease")).toEqual(QUIET);
    const [first, second] = capturesIn(box);
    expect([first.kind, second.kind]).toEqual(["update", "force"]);

    const clone = await box.clone(remote, "clone");
    const { ref, id } = JSON.parse(
      (await clone.byline("restore", second.name, "--displaced", "--json")).stdout,
    );
    expect([id, await clone.rev(ref), await clone.rev("main")]).toEqual([
      old,
      old,
      await repo.rev("main"),
    ]);
    expect((await clone.byline("restore", first.name, "--displaced")).stderr).toContain(
      "displaced nothing",
    );
  });

  test("deleted branches are saved, though each other's tracking refs reach them", async ({ box, repo, remote }) => {
    const tip = await repo.commit("Only here");
    await repo.unhooked.git(
      "push",
      "-q",
      "origin",
      "main:a",
      "main:b",
      "main:stale",
      "main~1:refs/heads/merged",
    );
    await remote.git("branch", "-D", "stale");
    expect(await push(repo, "origin", ":a", ":b", ":merged")).toEqual(QUIET);
    const clone = await box.clone(remote, "clone");
    for (const { name } of capturesIn(box)) {
      expect((await clone.byline("restore", name, "--displaced")).code).toBe(0);
    }
    expect([await clone.rev("a"), await clone.rev("b"), await clone.rev("merged")]).toEqual([
      tip,
      tip,
      await remote.rev("main"),
    ]);
    expect((await clone.byline("restore", "-a-")).code).toBe(2);
    expect((await clone.byline("restore", capturesIn(box)[0].name)).stderr).toContain(
      "add --displaced",
    );
  });

  test("a moved tag is saved as the tag object that it was", async ({ box, repo, remote }) => {
    await repo.sh("git tag -a -m Old v1; git push -q origin v1");
    const old = await repo.rev("v1");
    await repo.commit("New");
    await repo.sh("git tag -f -a -m New v1; git push -qf origin v1");
    const clone = await box.clone(remote, "clone", "--no-tags");
    expect((await clone.byline("restore", capturesIn(box)[0].name, "--displaced")).code).toBe(0);
    expect(await clone.rev("refs/tags/v1")).toBe(old);
  });

  test("commits that this clone never held are recorded as such", async ({ box, repo, remote }) => {
    const other = await box.clone(remote, "other");
    const theirs = await other.commit("Theirs");
    await other.unhooked.git("push", "-q");
    await repo.commit("Mine");
    expect((await push(repo)).code).toBe(1);
    expect(await push(repo, "origin", "+main")).toEqual(QUIET);
    const [refused, forced] = capturesIn(box);
    expect(refused.kind).toBe("update");
    expect(forced).toMatchObject({
      kind: "force",
      old: theirs,
      commits: 1,
      displaced: { held: false },
    });
    expect((await repo.byline("restore", forced.name, "--displaced")).stderr).toContain(
      `never held ${theirs}`,
    );
  });

  test("it is saved even when what replaces it is too large", async ({ box, repo, remote: _ }) => {
    await repo.commit("Precious");
    await repo.unhooked.sh(`git push -q; git reset -q --hard HEAD~1`);
    await repo.sh(noise(200_000));
    expect(await push(repo.with({ BYLINE_CAPTURE_MAX_SIZE: "100k" }), "-f")).toEqual(
      warned("has no bundle.bundle"),
    );
    const [{ name }] = capturesIn(box);
    expect((await repo.byline("restore", name, "--displaced")).code).toBe(0);
    expect((await repo.byline("restore", name)).stderr).toContain("larger than the limit");
  });

  test("it is saved even when packing what replaces it never ends", async ({ box, repo, remote: _ }) => {
    const old = await repo.commit("Precious");
    await repo.unhooked.git("push", "-q");
    await repo.git("commit", "-q", "--amend", "-m", "Endless");
    const slow = await beforeGit(
      repo,
      box,
      `case "$*" in *--window-memory*)
      mkdir ${box.path}/first 2>/dev/null || while echo piece; do sleep 0.1; done ;; esac`,
    );
    expect(await push(slow.with({ BYLINE_CAPTURE_BUDGET: "4000" }), "-f")).toEqual(
      warned("takes too long"),
    );
    expect((await repo.byline("restore", capturesIn(box)[0].name, "--displaced")).stdout).toContain(
      old,
    );
  });
});

describe("byline captures and restore", () => {
  test("a deleted branch comes back under its name, with the same ids", async ({ box, repo, remote }) => {
    const clone = await box.clone(remote, "clone");
    await repo.sh(noise(1_200_000));
    const tip = await repo.rev("HEAD");
    await push(repo, "origin", "main:topic");
    const [{ name, path }] = capturesIn(box);
    expect((await box.byline("captures")).stdout).toBe(
      `${name}\tcreate\torigin\ttopic\t1\t-\t${SESSION}\n`,
    );
    expect(JSON.parse((await box.byline("captures", "--json")).stdout)).toMatchObject([{
      name,
      new: tip,
    }]);
    expect((await box.byline("captures", "--json", "--session", "other")).stdout).toBe("[]\n");

    for (const given of [name, `${path}/`, "topic"]) {
      expect((await clone.byline("restore", given)).stdout).toBe(
        `restored 1 commit: branch 'topic' is at ${tip}\n`,
      );
    }
    for (const branch of ["main", "main/x", "a..b", "-x", ""]) {
      expect((await clone.byline("restore", name, `--branch=${branch}`)).code, branch).toBe(2);
    }
    await clone.git("fsck", "--strict");
    expect(await clone.git("status", "--porcelain")).toBe("");
  });

  test("missing prerequisites and damage are named, and no ref is made", async ({ box, repo, remote: _ }) => {
    const base = await repo.rev("HEAD");
    await repo.commit("New");
    await push(repo);
    const [{ name, path }] = capturesIn(box);
    const empty = await box.init("empty");
    const refusal = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await empty.byline("restore", name)).toMatchObject(refusal(`builds on: ${base}`));
    expect(await empty.byline("restore", "nothing")).toMatchObject(refusal("no capture 'nothing'"));
    expect(await box.byline("restore", name)).toMatchObject(refusal("not in a git repository"));
    await box.sh(`echo >>${path}/bundle.bundle`);
    expect(await empty.byline("restore", name)).toMatchObject(refusal("bundle.bundle was changed"));
    path.join("metadata.json").writeTextSync("{");
    expect(await empty.byline("restore", name)).toMatchObject(refusal("cannot read metadata.json"));
    expect((await box.byline("captures")).code).toBe(1);
    expect(await empty.git("for-each-ref")).toBe("");
  });
});

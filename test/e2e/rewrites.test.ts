import { expect, SESSION, test } from "../support/fixtures.ts";
import type { Repo } from "../support/sandbox.ts";

const as = (repo: Repo, id: string) => repo.with({ BYLINE_SESSION: id, GIT_EDITOR: "true" });
const todo = (repo: Repo, edit: string) =>
  repo.with({ GIT_SEQUENCE_EDITOR: `sed -i.old '${edit}'`, GIT_EDITOR: "true" });

/** Leaves `side` checked out, with a person's commit and one of session `a`; `main` has moved on. */
async function diverge(repo: Repo, onMain?: Record<string, string>) {
  await repo.git("branch", "side");
  await repo.unhooked.commit("Upstream", onMain);
  await repo.git("checkout", "-q", "side");
  await repo.unhooked.commit("A person's", { shared: "side\n" });
  await as(repo, "a").commit("Session a's");
}

test.for([[[]], [["--apply"]], [["-i"]]])(
  "rebase %j leaves clean picks alone",
  async ([flags], { repo }) => {
    await diverge(repo);
    await todo(repo, "").git("rebase", ...flags, "main");
    expect(await repo.messageOf("HEAD~")).toBe("A person's\n");
    expect(await repo.sessionsOf()).toEqual(["a"]);
  },
);

test("clean picks are left alone when the author's date is exported", async ({ repo }) => {
  await diverge(repo);
  await repo.with({ GIT_AUTHOR_DATE: "1700000000 +0000" }).git("rebase", "main");
  expect(await repo.messageOf("HEAD~")).toBe("A person's\n");
});

test("a rebase starts no runtime for a clean pick", async ({ box, repo }) => {
  await diverge(repo);
  await box.install();
  box.prefix.join("bin/byline").removeSync();
  const { stderr } = await repo.run(["git", "rebase", "-q", "main"]);
  expect(stderr.match(/\S+ went on without byline/g)).toEqual([
    "post-rewrite went on without byline",
  ]);
});

test("rebase -r leaves a redone merge alone", async ({ repo }) => {
  await diverge(repo);
  await repo.unhooked.sh(`git checkout -qb topic HEAD~; git commit -qm T --allow-empty
    git checkout -q side; git merge -q --no-ff -m Merge topic`);
  await repo.git("rebase", "-r", "main");
  expect(await repo.messageOf()).toBe("Merge\n");
});

test("resolving a conflict in a rebase adds the session", async ({ repo }) => {
  await diverge(repo, { shared: "main\n" });
  expect((await repo.run(["git", "rebase", "main"])).code).toBe(1);
  await repo.stage({ shared: "both\n" });
  await todo(repo, "").git("rebase", "--continue");
  expect(await repo.messageOf("HEAD~")).toBe(`A person's\n\nAgent-Session: ${SESSION}\n`);
  expect(await repo.sessionsOf()).toEqual(["a"]);
});

test("reword adds the session to that commit alone", async ({ repo }) => {
  await diverge(repo);
  await todo(repo, "2s/pick/reword/").git("rebase", "-i", "main");
  expect(await repo.sessionsOf("HEAD~")).toEqual([]);
  expect(await repo.sessionsOf()).toEqual(["a", SESSION]);
});

test.for(["break", "edit"])("a cherry-pick at a rebase's %s is tagged", async (stop, { repo }) => {
  await diverge(repo);
  await todo(repo, stop === "edit" ? "1s/pick/edit/" : "2s/.*/break/").git(
    "rebase",
    "-i",
    "HEAD~2",
  );
  await repo.git("cherry-pick", "main");
  expect(await repo.sessionsOf()).toEqual([SESSION]);
});

test("cherry-pick, revert and merge add the session", async ({ repo }) => {
  await diverge(repo);
  await repo.sh("git checkout -q main; git cherry-pick -x side");
  expect(await repo.sessionsOf()).toEqual(["a", SESSION]);
  await repo.git("revert", "--no-edit", "HEAD");
  expect(await repo.sessionsOf()).toEqual([SESSION]);
  await repo.git("merge", "--no-edit", "side");
  expect(await repo.messageOf()).toBe(`Merge branch 'side'\n\nAgent-Session: ${SESSION}\n`);
});

test("am adds the session", async ({ repo }) => {
  await diverge(repo);
  await repo.sh("git checkout -q main; git format-patch --stdout ..side | git am");
  expect(await repo.sessionsOf("HEAD~")).toEqual([SESSION]);
  expect(await repo.sessionsOf()).toEqual(["a", SESSION]);
});

test.for([["--amend", "-m", "New"], ["--am", "-m", "New", "--reset-author"], [
  "--amend",
  "--no-edit",
]])(
  "commit %s %s keeps earlier sessions",
  async (flags, { repo }) => {
    await as(repo, "a").commit("Old");
    await repo.git("-c", "alias.ci=commit", "ci", ...flags);
    expect(await repo.sessionsOf()).toEqual(["a", SESSION]);
  },
);

test("a new commit with the same date, whose message says --amend, is no amend", async ({ repo }) => {
  const dated = repo.with({ GIT_AUTHOR_DATE: "1700000000 +0000" });
  await as(dated, "a").commit("Old");
  await dated.commit("--amend");
  expect(await repo.sessionsOf()).toEqual([SESSION]);
});

test.for(["--fixup=HEAD", "--squash=HEAD", "--fixup=amend:HEAD"])(
  "autosquash of %s keeps every session",
  async (flag, { box, repo, skip }) => {
    skip(flag.includes("amend:") && !await box.hasGit(32), "needs git 2.32");
    await as(repo, "a").commit("Subject");
    await repo.stage();
    await as(repo, "b").git("commit", flag);
    await todo(repo, "").git("rebase", "-i", "--autosquash", "HEAD~2");
    expect(await repo.git("log", "--format=%s")).toBe("Subject\nStart");
    expect(await repo.sessionsOf()).toEqual(["a", "b", SESSION]);
    expect((await repo.messageOf()).match(/Agent-Session/g)).toHaveLength(3);
  },
);

test("a chain of fixups keeps every session, and logs each rewrite once", async ({ box, repo }) => {
  const olds = [];
  for (const id of ["a", "b", "c"]) olds.push(await as(repo, id).commit(`By ${id}`));
  await todo(repo, "2,3s/pick/fixup/").git("rebase", "-i", "HEAD~3");
  expect(await repo.sessionsOf()).toEqual(["a", "b", "c", SESSION]);
  const head = await repo.rev("HEAD");
  const log = box.read(`artifacts/_provenance/${SESSION}.log`)!.trim().split("\n");
  expect(log.map((line) => line.split("\t").slice(1))).toEqual(
    olds.map((old) => ["rebase", old, head, `${repo.path}/.git`, "v1"]),
  );
});

test.for([["--no-edit"], ["-m", "Squashed"]])(
  "merge --squash, then commit %s, keeps every session",
  async (flags, { repo }) => {
    await diverge(repo);
    await as(repo, "b").commit("Session b's");
    await repo.sh("git checkout -q main; git merge --squash side");
    await repo.git("commit", ...flags);
    expect(await repo.sessionsOf()).toEqual(["a", "b", SESSION]);
  },
);

test("stash and notes commits are not tagged", async ({ repo }) => {
  await repo.sh("echo more >>README.md; git stash -q; git notes add -m note");
  expect(await repo.git("log", "--format=%B", "stash", "refs/notes/commits")).not.toContain(
    "Agent-S",
  );
});

import { expect, test } from "../support/fixtures.ts";
import { addNote, json, noteOf } from "../support/links.ts";
import type { Repo, Sandbox } from "../support/sandbox.ts";

const lines = (...words: string[]) => `${words.join("\n")}\n`;

/** A branch of two agents' commits and a person's, and a `main` that has moved on close by. */
async function pullRequest(box: Sandbox) {
  const repo = await box.init("repo");
  await repo.commit("Base", { f: lines("1", "2", "3", "4") });
  await repo.git("checkout", "-qb", "feature");
  await repo.commit("One\n\nAgent-Session: s1", { f: lines("1", "2", "3", "four") });
  await repo.commit("By hand");
  await repo.commit("Two", { "logo.bin": "\0binary" });
  await addNote(repo, "byline:codex/s2");
  await repo.git("checkout", "-q", "main");
  await repo.commit("Busy", { f: lines("0", "1", "two", "3", "4") });
  return repo;
}

async function squash(repo: Repo) {
  await repo.git("merge", "-q", "--squash", "feature");
  await repo.git("commit", "-qm", "Title only (#1)");
  return await repo.rev("HEAD");
}

async function linked(repo: Repo) {
  return (await json(repo, "notes", "main")).map(({ subject, sessions }) => {
    return `${subject}: ${sessions.map(({ session }) => session)}`;
  });
}

test("a squash onto a busy branch gains every session, and no other commit does", async ({ box }) => {
  const repo = await pullRequest(box);
  const merged = await squash(repo);
  await repo.commit("Later");
  expect((await json(repo, "relink", merged, "--from", "feature", "--dry-run")).links).toHaveLength(
    2,
  );
  expect(await linked(repo)).toEqual([]);
  // A CI job has no identity.
  const ci = repo.with({ HOME: `${box.path}/nobody` });
  await ci.git("config", "user.useConfigOnly", "true");
  for (const from of ["feature", "main..feature"]) {
    expect((await ci.byline("relink", merged, "--from", from)).code).toBe(0);
  }
  expect(await linked(repo)).toEqual(["Title only (#1): s1,s2"]);
  expect(await noteOf(repo, merged)).toEqual(["byline:unknown/s1", "byline:codex/s2"]);
  expect(box.journal("s1")).toMatchObject([{
    event: "link",
    fidelity: "inferred",
    reason: "relink",
  }]);
});

test("a squash is confirmed after the branch merged its target in", async ({ box }) => {
  const repo = await pullRequest(box);
  await repo.sh("git checkout -q feature; git merge -q --no-edit main; git checkout -q main");
  await repo.commit("Busier");
  await repo.byline("relink", await squash(repo), "--from", "feature");
  expect(await linked(repo)).toEqual(["Title only (#1): s1,s2"]);
});

test("a squash may lack a file that its target already had that way", async ({ box }) => {
  const repo = await pullRequest(box);
  await repo.commit("Same logo", { "logo.bin": "\0binary" });
  expect(await json(repo, "relink", await squash(repo), "--from", "feature")).toMatchObject({
    kind: "squash",
  });
});

test("each commit of a rebase merge gains the sessions of its own source", async ({ box }) => {
  const repo = await pullRequest(box);
  await repo.git("cherry-pick", "main..feature");
  expect(await json(repo, "relink", "main", "--from", "feature")).toMatchObject({
    kind: "rebase",
    unconfirmed: [],
  });
  expect(await linked(repo)).toEqual(["Two: s2", "One: s1"]);
});

test("a commit with other content is refused", async ({ box }) => {
  const repo = await pullRequest(box);
  await squash(repo);
  await repo.stage({ "logo.bin": "\0other" });
  await repo.git("commit", "-q", "--amend", "--no-edit");
  await repo.git("commit", "-q", "--allow-empty", "-m", "Empty");
  for (const merged of ["main", "main~", "main~2"]) {
    expect(await repo.byline("relink", merged, "--from", "feature"))
      .toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/does not make the changes of 'feature'/),
      });
  }
  expect(await linked(repo)).toEqual([]);
});

test("what cannot be compared is exit code 2, with the way out", async ({ box }) => {
  const repo = await pullRequest(box);
  await squash(repo);
  const clone = await box.clone(repo, "clone", "--depth=1", "--no-single-branch");
  expect(await clone.byline("relink", "main", "--from", "origin/feature")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--unshallow/),
  });
  expect(await repo.byline("relink", "main", "--from", "main~")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/has no commit/),
  });
  expect(await repo.byline("relink", "main", "--from", "gone")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/fetch it/),
  });
});

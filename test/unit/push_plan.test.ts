import { afterEach, vi } from "vitest";
import { captureAfterPush, captureBeforePush } from "../../lib/push/before_command.ts";
import { planPush } from "../../lib/push/plan.ts";
import { pushedSince } from "../../lib/push/reflogs.ts";
import { parseUpdates } from "../../lib/push/updates.ts";
import { expect, test as base } from "../support/fixtures.ts";
import { capturesIn } from "../support/push.ts";

// These functions run git from this process, so it gets the sandbox's config too.
const test = base.extend({
  box: async ({ box }, use) => {
    for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
    await use(box);
  },
});
afterEach(() => vi.unstubAllEnvs());

const MINE = "remote.origin.push refs/heads/*:refs/heads/mine/*";
const CASES = [
  [""],
  ["origin HEAD"],
  ["origin @:other"],
  ["-f origin main~1:refs/heads/x"],
  ["origin +old:main"],
  ["origin --delete gone"],
  ["origin :gone topic"],
  ["--all"],
  ["--tags origin"],
  ["origin tag v1"],
  ["origin v1:v2"],
  ["-f origin :"],
  ["-f --prune origin refs/heads/*:refs/heads/*"],
  ["--repo origin"],
  ["origin topic", "push.default upstream"],
  ["", MINE],
  ["origin topic", MINE],
  ["", "push.default matching"],
];

test("planPush agrees with what git gives pre-push", async ({ box }) => {
  const remote = await box.init("remote.git", "--bare");
  const origin = await box.init("origin");
  await origin.sh(
    `git commit -q --allow-empty -m One; git branch old; git commit -q --allow-empty -m Two
    git remote add origin ${remote.path}; git push -qu origin main main:gone; git branch -u origin/main
    git commit -q --allow-empty -m Three; git branch topic; git branch -u origin/gone topic; git tag -a -m v1 v1`,
  );
  origin.hook("pre-push", "cat >.git/updates");
  for (const [i, [line, setting]] of CASES.entries()) {
    await box.sh(`cp -R origin ${i}`);
    const repo = box.at(`${i}`);
    if (setting) await repo.git("config", ...setting.split(" "));
    const args = line.split(" ").filter(Boolean);
    await repo.git("push", "-q", "--dry-run", ...args);
    const essence = (updates) => updates.map((u) => [u.remoteRef, u.localId, u.remoteId]).sort();
    const plan = await planPush(args, `${repo.path}`);
    expect(plan.updates, line).not.toEqual([]);
    expect(essence(plan.updates), line).toEqual(essence(parseUpdates(repo.read(".git/updates")!)));
    expect(plan.url).toBe(`${remote.path}`);
  }
});

test("planPush leaves out a ref that has nothing to send yet", async ({ box }) => {
  const repo = await box.init("repo");
  const { updates } = await planPush(["origin", "+HEAD:main", ":old"], `${repo.path}`);
  expect(updates).toMatchObject([{ remoteRef: "refs/heads/old", localRef: "(delete)" }]);
});

test("pushedSince reads new, advanced and rewritten branches from the reflogs", async ({ box }) => {
  const remote = await box.init("remote.git", "--bare");
  const first = await box.init("first");
  const base = await first.commit("Base");
  await first.git("push", "-q", `${remote.path}`, "main", "main:rewritten");
  const repo = await box.clone(remote, "clone");
  const old = await repo.commit("Old");
  await repo.with({ GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" }).git(
    "push",
    "-q",
    "origin",
    "main:rewritten",
  );
  await repo.sh(`git commit -q --amend -m One; git push -q origin main main:new
    git commit -q --allow-empty -m Two; git push -qf origin main main:rewritten`);
  const [one, two] = [await repo.rev("HEAD~1"), await repo.rev("HEAD")];

  const [{ updates, published }] = await pushedSince(Date.now() - 60_000, `${repo.path}`);
  expect(updates).toMatchObject([
    { remoteRef: "refs/heads/main", remoteId: base, localId: two },
    { remoteRef: "refs/heads/new", remoteId: undefined, localId: one },
    { remoteRef: "refs/heads/rewritten", remoteId: old, localId: two },
  ]);
  expect(published).toEqual([base, old]);
  expect(await pushedSince(Date.now() + 60_000, `${repo.path}`)).toEqual([]);
});

test("a push that no hook sees is captured alike before and after it", async ({ box }) => {
  const first = await box.init("first");
  const base = await first.commit("Base");
  const repo = await box.clone(await box.clone(first, "remote.git", "--bare"), "clone");
  const tip = await repo.commit("New");
  const by = { name: "test", session: { id: "unseen" } };
  await captureBeforePush(["--dry-run"], `${repo.path}`, by);
  await captureBeforePush([], `${repo.path}`, by);
  await repo.git("push", "-q");
  await captureAfterPush(`${repo.path}`, Date.now() - 60_000, by);

  const capture = {
    session: "unseen",
    kind: "update",
    new: tip,
    commits: 1,
    prerequisites: [base],
  };
  expect(capturesIn(box)).toMatchObject([capture, capture]);
  expect(box.journal("unseen")).toMatchObject([{ event: "push" }, { event: "push" }]);
});

import { expect, test } from "../support/fixtures.ts";
import { json } from "../support/links.ts";

test("status shows the wiring, and fails when it is missing or broken", async ({ box }) => {
  const repo = await box.init("repo");
  const before = await repo.byline("status", "--json");
  expect([before.code, JSON.parse(before.stdout).installed]).toEqual([1, false]);
  await box.install();
  expect(await json(repo, "status")).toMatchObject({ installed: true, healthy: true });
  box.prefix.join("hooks/post-commit").removeSync();
  expect(await repo.byline("status")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fail\tfiles\t.*missing: hooks\/post-commit\n\t\tfix: run /m),
  });
});

test("status counts this repository's overruns of the last week", async ({ box, repo }) => {
  const other = await box.init("other");
  const line = (days: number, root: unknown) =>
    `${new Date(Date.now() - days * 86_400_000).toISOString()}\tpre-push\t${root}\t` +
    "cannot share links: ran out of its 10000 ms in phase 'push notes'\n";
  box.write("artifacts/hooks.log", line(8, repo.path) + line(6, repo.path) + line(1, other.path));
  expect((await json(repo, "status")).overruns).toMatchObject({
    count: 1,
    last: { phase: "push notes" },
  });
});

test("status names a remote that was added after sharing began", async ({ repo }) => {
  await repo.byline("notes", "share", "on");
  await repo.git("remote", "add", "late", "../late");
  expect((await repo.byline("status")).stdout).toContain("a fetch brings no links from late");
});

import { parse } from "yaml";
import { dirname } from "../../lib/base/paths.ts";
import { describe, EXECUTABLE, expect } from "../support/fixtures.ts";
import { brief, governed, makeKey, report, SCOPE, test } from "../support/policy.ts";
import { PROJECT } from "../support/sandbox.ts";

const RANGE = "origin/main..HEAD";
const found = async (repo, ...args) =>
  brief((await report(repo, "verify", RANGE, ...args)).findings);

/** Moves `origin/main` on by one commit, and comes back to the work. */
async function advance(repo, files) {
  await repo.git("switch", "-q", "main");
  await repo.commit("Upstream", files);
  await repo.sh("git push -q origin main; git switch -q work");
}

describe("byline verify", () => {
  test("passes work in scope, and runs no check", async ({ box, work }) => {
    box.write("etc/byline/policy.yml", "checks: {test: touch ../ran}");
    await work.commit("Work", { "src/a": "a\n" });
    await work.git("commit", "-q", "--allow-empty", "-m", "Nothing");
    const { code, stdout } = await work.byline("verify", RANGE);
    expect([code, box.read("ran")]).toEqual([0, undefined]);
    expect(stdout).toMatch(/^byline: checked 2 commits of .* origin\/main:byline.yml: passed\n$/);
  });

  test("finds a change that was reverted, and one hidden by a replacement or a graft", async ({ work }) => {
    const stray = await work.commit("Stray", { ".github/ci.yml": "evil\n" });
    await work.sh(`
      git revert --no-edit HEAD
      git replace --graft HEAD origin/main
      git rev-parse HEAD origin/main | xargs >.git/info/grafts
    `);
    const { code, findings } = await report(work, "verify", RANGE);
    expect([code, findings.map(({ commit }) => commit)]).toEqual([1, [
      stray,
      await work.rev("HEAD"),
    ]]);
  });

  test("judges renames, modes, symlinks and submodule pointers", async ({ work }) => {
    await work.sh(`
      git mv .github/ci.yml src/ci.yml
      git update-index --chmod=+x README.md
      ln -s /etc src/link; git add src/link
      git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),src/vendor
      git config diff.ignoreSubmodules all
      git commit -qm Work
      git replace HEAD:src/link $(printf app.js | git hash-object -w --stdin)
    `);
    expect(await found(work))
      .toEqual(["scope .github/ci.yml", "scope README.md", "scope src/link", "scope src/vendor"]);
  });

  test.for([
    ["brings in the base", "git merge -q --no-edit main", []],
    [
      "adds a change of its own",
      "git merge -q --no-commit main; echo b >README.md; git commit -qam Merge",
      ["scope README.md"],
    ],
    ["drops the base's change", "git merge -q --no-edit -s ours main", ["scope .github/ci.yml"]],
    [
      "brings in an unrelated history",
      "git switch -q --orphan other; echo a >alien; git add alien; git commit -qm Alien; " +
      "git switch -q work; git merge -q --no-edit --allow-unrelated-histories other",
      ["scope alien"],
    ],
  ])("judges a merge that %s", async ([, script, expected], { work }) => {
    await work.commit("Work", { "src/a": "a\n" });
    await advance(work, { ".github/ci.yml": "stricter\n" });
    await work.sh(script);
    expect(await found(work)).toEqual(expected);
  });

  test("reads the policy from the base's tip, not the work or its branch point", async ({ work }) => {
    await work.commit("Work", { "src/new/a": "a\n", "byline.yml": "mode: observe\nscpoe:\n" });
    await advance(work, { "byline.yml": "scope: {deny: src/new}" });
    expect(await found(work)).toEqual([
      "approval byline.yml",
      "policy byline.yml",
      "scope src/new/a",
    ]);
  });

  test("takes an approval only from a listed signer, for that very commit", async ({ box }) => {
    const [ops, stranger] = [await makeKey(box, "ops"), await makeKey(box, "stranger")];
    const repo = await governed(box, `${SCOPE}signers: ${ops.signer}`);
    const approved = await repo.commit("Migrate", { "migrations/1.sql": "a\n" });
    expect((await repo.byline("approve", "HEAD", "--key", stranger.file)).code).toBe(1);
    expect(await found(repo)).toEqual(["approval migrations/1.sql"]);
    // Older gits refuse this setting, so it is taken out again.
    await repo.sh(`git config user.signingKey ${ops.file}; git config gpg.format ssh`);
    expect((await repo.byline("approve", "HEAD")).stdout).toContain(`approved ${approved}`);
    await repo.git("config", "--unset", "gpg.format");
    expect(await report(repo, "verify", RANGE))
      .toMatchObject({ code: 0, approved: [{ commit: approved, signer: "ops@example.com" }] });
    await repo.sh(
      `git commit -q --amend -m Other; git notes --ref approvals copy ${approved} HEAD`,
    );
    expect(await found(repo)).toEqual(["approval migrations/1.sql"]);
  });

  test("does not let a repository's signer approve the organisation's paths", async ({ box }) => {
    const own = await makeKey(box, "own");
    const repo = await governed(box, `signers: ${own.signer}`);
    box.write("etc/byline/policy.yml", "scope: {approval: infra}");
    await repo.commit("Work", { "infra/a": "a\n", "byline.yml": "" });
    await repo.byline("approve", "HEAD", "--key", own.file);
    expect(await found(repo)).toEqual(["approval infra/a"]);
  });

  test("requires a session on every commit when asked, even with no policy", async ({ box }) => {
    const repo = await governed(box);
    await repo.commit("Squash\n\n* One\n\nAgent-Session: a1\n\n* Two");
    await repo.commit("Linked");
    await repo.git("notes", "--ref", "byline", "add", "-m", "byline:claude/b2");
    const commit = await repo.commit("Untagged");
    expect(await report(repo, "verify", RANGE, "--require-session"))
      .toMatchObject({ code: 1, findings: [{ kind: "session", commit }] });
    expect((await report(repo, "verify", RANGE)).problem.message).toContain("has no policy");
  });

  test("exits 2, with the way out, whenever it cannot check", async ({ box, work }) => {
    await work.commit("One", { "src/a": "a\n" });
    await work.commit("Two", { "src/b": "b\n" });
    await work.git("tag", "main");
    const shallow = await box.clone(
      work,
      "shallow",
      "--depth=1",
      "--no-single-branch",
      "--no-tags",
    );
    const broken = await box.clone(work, "broken");
    await broken.commit("Break", { "byline.yml": "scpoe:" });
    await broken.commit("Work");
    for (
      const [place, range, text] of [
        [work, "HEAD..origin/main", "holds no commits"],
        [work, "origin/nope..HEAD", "unknown revision 'origin/nope'"],
        [work, "origin/main...HEAD", "is not a range"],
        [work, "HEAD", "is not a range"],
        [work, "main..HEAD", "'main' is ambiguous"],
        [shallow, RANGE, "git fetch --unshallow"],
        [shallow, "HEAD~1..HEAD", "git fetch --unshallow"],
        [broken, "HEAD~1..HEAD", "unknown key 'scpoe'"],
        [box, RANGE, "not in a git repository"],
      ]
    ) {
      const { code, stdout, stderr } = await place.byline("verify", range);
      expect([range, code, stdout, stderr]).toEqual([range, 2, "", expect.stringContaining(text)]);
    }
  });

  test("gives git's reason for a checkout that it refuses", async ({ work, skip }) => {
    const foreign = work.with({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
    if ((await foreign.run(["git", "status"])).code === 0) skip("this git checks no ownership");
    const { code, stderr } = await foreign.byline("verify", RANGE);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/ownership.*\nhint:.*safe.directory/),
    ]);
  });

  test("writes SARIF and GitHub annotations, also of a failure", async ({ work }) => {
    const commit = await work.commit("Stray", { "a b#": "a\n" });
    const print = (range, format) => work.byline("verify", range, "--format", format);
    const [run] = JSON.parse((await print(RANGE, "sarif")).stdout).runs;
    expect(run.results).toMatchObject([{
      ruleId: "scope",
      level: "error",
      locations: [{ physicalLocation: { artifactLocation: { uri: "a%20b%23" } } }],
      properties: { commit },
    }]);
    expect(await print(RANGE, "github")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^::error file=a b#,title=byline scope::\w{10} a b#: outside/),
    });
    const [failed] = JSON.parse((await print("nope..HEAD", "sarif")).stdout).runs;
    expect([failed.invocations[0].executionSuccessful, failed.results]).toEqual([false, undefined]);
    expect((await print("nope..HEAD", "github")).stdout).toMatch(/^::error title=byline::cannot/);
  });

  test("runs as the workflow example has it, approvals included", async ({ box }) => {
    const ops = await makeKey(box, "ops");
    const repo = await governed(box, `${SCOPE}signers: ${ops.signer}`);
    const HEAD = await repo.commit("Migrate", { "migrations/1.sql": "a\n" });
    await repo.git("push", "-q", "origin", "work");
    const runner = await box.clone(box.at("remote.git"), "runner");
    const { run } =
      parse(PROJECT.join("docs/verify.workflow.yml").readTextSync()).jobs.verify.steps[2];
    const env = { BASE: "main", HEAD, RUNNER_TEMP: dirname(EXECUTABLE) };
    const step = async () => (await runner.run(["sh", "-ec", run], { env })).code;
    expect(await step()).toBe(1);
    await repo.byline("approve", HEAD, "--key", ops.file);
    await repo.git("push", "-q", "origin", "refs/notes/approvals");
    expect(await step()).toBe(0);
  });
});

describe("byline verify --pre-receive", () => {
  const serve = (box, flags = "") =>
    box.at("remote.git").hook("pre-receive", `exec ${EXECUTABLE} verify --pre-receive ${flags}`);
  const push = (repo, ...args) => repo.run(["git", "push", "--no-verify", "origin", ...args]);
  const refused = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

  test("refuses what push --no-verify sends, by any ref", async ({ box, work }) => {
    serve(box);
    await work.commit("Work", { "src/a": "a\n" });
    expect((await push(work, "work")).code).toBe(0);
    await work.commit("Loosen", { "byline.yml": "", "stray": "a\n" });
    await work.git("tag", "-am", "Tag", "v1");
    expect((await push(work, "HEAD:refs/notes/parked")).code).toBe(0);
    for (const refspec of ["work", "HEAD:main", "HEAD:refs/heads/new", "v1", "HEAD:refs/other/x"]) {
      expect(await push(work, refspec)).toMatchObject(refused("stray: outside scope.allow"));
    }
    expect((await push(work, ":work")).code).toBe(0);
  });

  test("refuses to move the default branch back", async ({ box, work }) => {
    await advance(work, { "byline.yml": "scope: {deny: '**'}" });
    serve(box);
    expect(await push(work, "+work:main")).toMatchObject(refused("a forced push to 'main'"));
    await box.at("remote.git").git("symbolic-ref", "HEAD", "refs/heads/unborn");
    expect(await push(work, "work:unborn")).toMatchObject(refused("a forced push to 'unborn'"));
  });

  test("can defer approvals to the merge, and reads those in the same push", async ({ box }) => {
    const ops = await makeKey(box, "ops");
    const repo = await governed(box, `${SCOPE}signers: ${ops.signer}`);
    await repo.commit("Migrate", { "migrations/1.sql": "a\n" });
    serve(box);
    expect(await push(repo, "work")).toMatchObject(refused("needs approval"));
    serve(box, "--defer-approvals");
    expect((await push(repo, "work")).code).toBe(0);
    expect(await push(repo, "work:main")).toMatchObject(refused("needs approval"));
    await repo.byline("approve", "HEAD", "--key", ops.file);
    expect((await push(repo, "work:main", "refs/notes/approvals")).code).toBe(0);
  });

  test("with no policy, takes only a first push and one that brings a policy", async ({ box }) => {
    const repo = await box.init("repo");
    const remote = await box.init("remote.git", "--bare");
    await repo.git("remote", "add", "origin", `${remote.path}`);
    serve(box);
    await repo.commit("Start");
    expect((await push(repo, "main")).code).toBe(0);
    await repo.commit("Work");
    expect(await push(repo, "main")).toMatchObject(refused("'main' has no policy"));
    await repo.commit("Add a policy", { "byline.yml": SCOPE });
    expect((await push(repo, "main")).code).toBe(0);
    serve(box, "--require-session");
    await repo.commit("Untagged", { "src/a": "a\n" });
    expect(await push(repo, "main")).toMatchObject(refused("names no session"));
    expect((await remote.byline("verify", "--pre-receive")).code).toBe(2);
  });
});

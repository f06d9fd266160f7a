// byline beside the real husky, lefthook, pre-commit, Git LFS and commitlint, in every wiring.
import { beforeAll } from "vitest";
import { describe, EXECUTABLE, expect, SESSION, test as base } from "../support/fixtures.ts";
import {
  HOOK_MANAGERS,
  HUSKY,
  installHookTools,
  jobsRun,
  LEFTHOOK,
  LOGGING,
  PRE_COMMIT,
  setUp,
  stageLargeFile,
} from "../support/hook_tools.ts";
import { type Repo, Sandbox } from "../support/sandbox.ts";
import { wire, type Wiring } from "../support/wirings.ts";

const tools = await installHookTools();
const EXEC = [EXECUTABLE, "exec", "--"];
const ONCE_EACH = Object.keys(LOGGING);

/** A `test` whose `repo` has an empty `origin` at `../remote.git`. Its tests share one `box`. */
function testWith(wiring: Wiring) {
  let box: Sandbox;
  beforeAll(async () => {
    box = new Sandbox();
    box.env.PATH = `${tools.path}:${box.env.PATH}`;
    await wire(box, wiring);
    return () => box[Symbol.asyncDispose]();
  });
  return base.extend({
    // deno-lint-ignore no-empty-pattern -- vitest reads a fixture's needs from this pattern
    box: ({}, use) => use(box),
    repo: async ({ box, task, skip }, use) => {
      // The matrix covers that git, in a container where it can have a system install.
      skip(!await box.hasGit(32), "on git 2.31, 'byline exec' cannot hide a global install");
      const repo = await box.init(`${task.id}/repo`);
      const remote = await box.init(`${task.id}/remote.git`, "--bare");
      await repo.git("remote", "add", "origin", `file://${remote.path}`);
      await use(repo);
    },
  });
}

async function expectBothToRun(box: Sandbox, repo: Repo) {
  await repo.commit("Change");
  await repo.git("push", "origin", "main");
  expect(await jobsRun(repo)).toEqual(ONCE_EACH);
  expect(await repo.messageOf()).toBe(`Change\n\nAgent-Session: ${SESSION}\n`);
  const pushes = box.journal().filter(({ event }) => event === "push");
  expect(pushes.filter(({ repository }) => repository === `${repo.path}`)).toHaveLength(1);
}

const sharedHooks = (box: Sandbox) => box.sh(`cksum '${box.prefix}'/hooks/*`);

describe.each<Wiring>(["pinned", "backstop", "config"])("%s", (wiring) => {
  const test = testWith(wiring);
  const wrapper = wiring === "config" ? [] : EXEC;

  test.for(HOOK_MANAGERS)("$name and byline both run, once each", async (tool, { box, repo }) => {
    await setUp(repo, tool, LOGGING, tool === HUSKY ? [] : wrapper);
    await expectBothToRun(box, repo);
    const { code, stdout } = await repo.byline("doctor");
    expect(stdout).toMatch(new RegExp(`^ok\\s+tools\\s+${tool.name}`, "m"));
    expect(code, stdout).toBe(0);
  });

  test("commitlint under husky takes the tag, and refuses a bad subject", async ({ repo }) => {
    await setUp(repo, HUSKY, { "commit-msg": tools.commitlint });
    expect(await repo.run(["git", "commit", "-m", "no type"]))
      .toMatchObject({ code: 1, stderr: expect.stringContaining("type-empty") });
    await repo.commit("feat: add a file");
    expect(await repo.sessionsOf()).toEqual([SESSION]);
  });

  test("commits are tagged after husky has written its stubs again", async ({ repo }) => {
    await setUp(repo, HUSKY, LOGGING);
    await repo.commit("Before");
    await repo.sh("rm -r .husky/_ && husky");
    await repo.commit("After");
    expect([await repo.sessionsOf("HEAD~"), await repo.sessionsOf()])
      .toEqual([[SESSION], [SESSION]]);
  });

  test("Git LFS installs its hooks in the repository, and uploads", async ({ repo }) => {
    await repo.must([...wrapper, "git", "lfs", "install"]);
    expect(repo.read(".git/hooks/pre-push")).toContain("git lfs pre-push");
    const object = await stageLargeFile(repo);
    await repo.commit("Add a large file");
    await repo.git("push", "origin", "main");
    expect(repo.read(`../remote.git/${object}`)).toBe("large\n");
    expect(await repo.sessionsOf()).toEqual([SESSION]);
  });

  test("Git LFS uploads from a repository where nobody installed it", async ({ box, repo }) => {
    await box.git("lfs", "install", "--skip-repo");
    const before = await sharedHooks(box);
    const object = await stageLargeFile(repo);
    await repo.commit("Add a large file");
    await repo.git("push", "origin", "main");
    await repo.git("clone", "-q", await repo.git("remote", "get-url", "origin"), "../clone");
    expect([repo.read(`../remote.git/${object}`), repo.read("../clone/large.bin")])
      .toEqual(["large\n", "large\n"]);
    expect(await sharedHooks(box)).toBe(before);
  });

  test("Git LFS uploads beside husky, or doctor says that it will not", async ({ box, repo }) => {
    await box.git("lfs", "install", "--skip-repo");
    await setUp(repo, HUSKY, LOGGING);
    const object = await stageLargeFile(repo);
    await repo.commit("Add a large file");
    await repo.git("push", "origin", "main");
    const warned = /^warn +tools +Git LFS/m.test((await repo.byline("doctor")).stdout);
    expect([repo.read(`../remote.git/${object}`), warned])
      .toEqual(wiring === "pinned" ? ["large\n", false] : [undefined, true]);
  });

  test("lefthook, syncing itself in a commit, leaves the shared hooks", async ({ box, repo }) => {
    await setUp(repo, LEFTHOOK, { "pre-commit": "true" }, wrapper);
    const before = await sharedHooks(box);
    await repo.stage(LEFTHOOK.files(LOGGING));
    const later = new Date(Date.now() + 5000);
    Deno.utimeSync(`${repo.path}/lefthook.yml`, later, later);
    await repo.commit("Change");
    expect(await sharedHooks(box)).toBe(before);
    expect([await repo.sessionsOf(), (await jobsRun(repo))[0]]).toEqual([[SESSION], "pre-commit"]);
    if (wiring === "config") return;
    expect((await repo.byline("doctor")).stdout)
      .toMatch(/^warn +tools +lefthook's config .*\n.*'byline exec -- lefthook install'/m);
  });

  test("a worktree's hooks path, set in the shared config, loses nothing", async ({ box, repo }) => {
    await repo.commit("Start");
    await repo.git("worktree", "add", "-q", "../linked");
    box.write("theirs/pre-commit", `#!/bin/sh\n${LOGGING["pre-commit"]}\n`, 0o755);
    await repo.git("-C", "../linked", "config", "core.hooksPath", `${box.path}/theirs`);
    await repo.commit("In the main checkout");
    expect([await repo.sessionsOf(), await jobsRun(repo)]).toEqual([[SESSION], ["pre-commit"]]);
  });
});

describe("as a config hook, byline runs first", () => {
  const test = testWith("config");

  test("a tag that the repository's hook removed comes back at the push", async ({ repo }) => {
    await setUp(repo, HUSKY, { "commit-msg": 'echo Replaced >"$1"' });
    await repo.commit("Change");
    expect(await repo.sessionsOf()).toEqual([]);
    expect((await repo.run(["git", "push", "origin", "main"])).code).toBe(1);
    expect(await repo.messageOf()).toBe(`Replaced\n\nAgent-Session: ${SESSION}\n`);
  });

  test("a push that the repository's hook refuses is already captured", async ({ repo }) => {
    await setUp(repo, HUSKY, { "pre-push": "exit 1" });
    await repo.commit("Change");
    expect((await repo.run(["git", "push", "origin", "main:refused"])).code).toBe(1);
    expect((await repo.byline("captures")).stdout).toContain("refused");
  });
});

describe("with core.hooksPath, and no 'byline exec'", () => {
  const test = testWith("pinned");

  test("pre-commit refuses to install, and doctor's fix works", async ({ box, repo }) => {
    await expect(setUp(repo, PRE_COMMIT, LOGGING)).rejects.toThrow("core.hooksPath");
    const { stdout } = await repo.byline("doctor");
    const [, command] = /^warn\s+tools\s+pre-commit.*\n.*run '(.*)'/m.exec(stdout)!;
    await repo.sh(command);
    await repo.commit("Change");
    expect([await repo.sessionsOf(), await jobsRun(repo)]).toEqual([[SESSION], ["pre-commit"]]);
    expect(box.read("artifacts/hooks.log")).toContain("pre-commit install");
  });

  test.for(["lefthook install --force", "git lfs install --force"])(
    "%s cannot replace the shared hooks unnoticed",
    async (command, { box, repo }) => {
      await repo.stage(LEFTHOOK.files(LOGGING));
      const before = await sharedHooks(box);
      await repo.run(command.split(" "));
      // Read-only files stop everyone but root.
      if (Deno.uid() === 0) {
        const { code, stdout } = await repo.byline("doctor");
        expect(code).toBe(1);
        const [, fix] = /^FAIL\s+files\s.*changed: hooks.*\n.*run '(.*)'/m.exec(stdout)!;
        await box.sh(fix);
      }
      expect(await sharedHooks(box)).toBe(before);
      await repo.commit("Change");
      expect(await repo.sessionsOf()).toEqual([SESSION]);
    },
  );
});

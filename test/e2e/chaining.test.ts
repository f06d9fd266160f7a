// One contract for both ways of chaining: the shell launcher, and the executable as the hook.
import { HOOK_NAMES } from "../../lib/hook/names.ts";
import { describe, EXECUTABLE, expect, SESSION, test as base } from "../support/fixtures.ts";
import type { Repo } from "../support/sandbox.ts";

describe.for(["sh", "none"])("with --launcher %s", (launcher) => {
  let prefix: string;
  /** Deno 2 makes a program's path absolute, which shows in the hook's `$0`. */
  const asGitNames = (text: string) =>
    launcher === "none" && EXECUTABLE.includes("on-current-deno")
      ? text.replace(/\/[^\s[]*\/(repo|remote\.git)\/(?=(\.git\/)?hooks)/g, "")
      : text;
  const test = base.extend<{ repo: Repo }>({
    repo: async ({ box }, use) => {
      const repo = await box.init("repo");
      await repo.commit("Start", { "README.md": "start\n" });
      prefix = await box.useSharedInstall(launcher);
      box.startSession();
      await use(repo);
    },
  });

  test("every hook gets its arguments and input, and its exit code stands", async ({ repo }) => {
    for (const name of HOOK_NAMES) {
      repo.hook(name, `printf '[%s]' "$0" "$@"; cat; exit 7`);
      const result = await repo.run([`${prefix}/hooks/${name}`, "a b", ""], {
        input: "x\n\n\n",
      });
      const input = launcher === "sh" && /msg$/.test(name) ? "" : "x\n\n\n";
      expect([result.code, asGitNames(result.stdout)]).toEqual([
        7,
        `[.git/hooks/${name}][a b][]${input}`,
      ]);
    }
  });

  test("hooks see what they would without byline", async ({ box, repo, remote }) => {
    for (const name of ["pre-commit", "prepare-commit-msg", "post-rewrite", "pre-push"]) {
      const skipped =
        "_|SHLVL|GIT_CONFIG_(SYSTEM|NOSYSTEM)|BYLINE_(CHAINED|HOOKS)|DENO_DIR|DENO_NO_UPDATE_CHECK";
      repo.hook(name, `{ echo "$0" "$@"; env | sort | grep -Ev '^(${skipped})='; cat; } >>../seen`);
    }
    const story = `export GIT_AUTHOR_DATE='2000000000 +0000' GIT_COMMITTER_DATE='2000000000 +0000'
      git commit -qm 'S

Agent-Session: ${SESSION}' --allow-empty; git commit -q --amend --allow-empty --no-edit
      git push -q origin main main:other; git reset -q HEAD~; cat ../seen; rm ../seen`;
    const hooked = await repo.sh(story);
    await remote.sh("git branch -qD other; git update-ref refs/heads/main main~");
    await box.git(
      "config",
      await box.hasGit(32) ? "--system" : "--global",
      "--unset",
      "core.hooksPath",
    );
    repo.env.BYLINE_HOOKS = "0";
    expect(asGitNames(hooked)).toBe(await repo.sh(story));
    expect(hooked).toMatch(/^refs\/heads\/main \w+ refs\/heads\/other 0+$/m);
  });

  test("a refusal stops the commit and the push before byline's work", async ({ box, repo, remote }) => {
    const untagged = await repo.unhooked.commit("Untagged");
    repo.hook("commit-msg", "echo no >&2; exit 1");
    repo.hook("pre-push", "exit 1");
    expect(await repo.run(["git", "commit", "--allow-empty", "-m", "S"]))
      .toMatchObject({ code: 1, stderr: "no\n" });
    expect((await repo.run(["git", "push"])).code).toBe(1);
    expect(await repo.rev("HEAD")).toBe(untagged);
    expect(await remote.rev("main")).not.toBe(untagged);
    expect(box.artifacts.join("pushes").existsSync()).toBe(false);
  });

  test("a hook that never reads 1,500 refs passes", async ({ box, repo }) => {
    repo.hook("post-rewrite", "exit 0");
    const input = `${"a".repeat(40)} ${"b".repeat(40)}\n`.repeat(1500);
    expect(await repo.run([`${prefix}/hooks/post-rewrite`, "amend"], { input }))
      .toMatchObject({ code: 0, stderr: "" });
    expect(box.read(`artifacts/_provenance/${SESSION}.log`)!.split("\n")).toHaveLength(1501);
  });

  test("a linked worktree and a submodule run their hooks, and are tagged", async ({ box, repo }) => {
    const inner = await box.init("inner");
    await inner.commit("Inner");
    await repo.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "-q",
      "add",
      `${inner.path}`,
      "sub",
    );
    repo.hook("pre-commit", `echo "$0" >>"$HOME/ran"`);
    repo.hook("post-checkout", `echo checkout >>"$HOME/ran"`);
    repo.write(".git/modules/sub/hooks/pre-commit", `#!/bin/sh\necho sub >>"$HOME/ran"`, 0o755);
    await repo.git("worktree", "add", "-q", "../tree");
    for (const place of [box.at("tree"), box.at("repo/sub")]) {
      await place.commit("S");
      expect(await place.sessionsOf()).toEqual([SESSION]);
    }
    expect(box.read("home/ran")).toBe(`checkout\n${repo.path}/.git/hooks/pre-commit\nsub\n`);
  });

  test("a bare remote's hooks run and can refuse", async ({ repo, remote }) => {
    for (const name of ["pre-receive", "update", "post-receive", "post-update"]) {
      remote.hook(name, `echo "$0" >>ran; ! test -e refuse`);
    }
    await repo.commit("S");
    await repo.git("push");
    expect(asGitNames(remote.read("ran")!)).toBe(
      "hooks/pre-receive\nhooks/update\nhooks/post-receive\nhooks/post-update\n",
    );
    remote.write("refuse", "");
    await repo.commit("T");
    expect((await repo.run(["git", "push"])).stderr).toContain("pre-receive hook declined");
  });

  test("updateInstead updates a clean work tree, and refuses a dirty one", async ({ box, repo }) => {
    const site = await box.init("site");
    await site.git("config", "receive.denyCurrentBranch", "updateInstead");
    await repo.unhooked.git("push", "../site", "main");
    expect(site.read("README.md")).toBe("start\n");
    site.write("README.md", "edited\n");
    await repo.commit("S");
    expect((await repo.run(["git", "push", "../site", "main"])).code).toBe(1);
    expect(await site.rev("main")).toBe(await repo.rev("main~"));
    expect(site.read("README.md")).toBe("edited\n");
  });

  test.for([
    ["is a link to byline's", `ln -s "$OURS/$NAME" .git/hooks/`],
    ["is a copy of byline's", `cp "$OURS/$NAME" .git/hooks/`],
    ["folder is a link to byline's", `rm -r .git/hooks; ln -s "$OURS" .git/hooks`],
    [
      "calls the one in effect",
      `printf '#!/bin/sh\\nPATH=$PATH:/x "$(git rev-parse --git-path hooks)/%s" "$@"' $NAME >.git/hooks/$NAME; chmod +x .git/hooks/$NAME`,
    ],
  ])("the work runs once when the repository's hook %s", async ([, setUp], { box, repo }) => {
    await repo.sh(setUp, { env: { OURS: `${prefix}/hooks`, NAME: "post-rewrite" } });
    await repo.git("commit", "--amend", "-m", "New");
    expect(box.read(`artifacts/_provenance/${SESSION}.log`)!.match(/\tamend\t/g)).toHaveLength(1);
  });

  test("a git command inside a hook gets its own hooks", async ({ box, repo }) => {
    repo.hook(
      "post-commit",
      `echo ran >>../ran; test -n "$INNER" || INNER=1 git commit -qm T --allow-empty`,
    );
    await repo.commit("S");
    expect(box.read("ran")).toBe("ran\nran\n");
    expect(await repo.messageOf()).toBe(`T\n\nAgent-Session: ${SESSION}\n`);
  });

  test("a hook with no #! runs under sh, and one not executable gets git's hint", async ({ repo }) => {
    repo.write(
      ".git/hooks/prepare-commit-msg",
      `echo "ran \${BASH_VERSION:+under bash}" >&2\n`,
      0o755,
    );
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n", 0o644);
    const underSh = await repo.sh(`echo "ran \${BASH_VERSION:+under bash}"`);
    expect(await repo.run(["git", "commit", "--allow-empty", "-m", "S"])).toMatchObject({
      code: 0,
      stderr:
        `hint: The '.git/hooks/pre-commit' hook was ignored because it's not set as executable.\n${underSh}\n`,
    });
  });

  test.for(["pre-commit", "commit-msg"])(
    "TERM to byline's %s ends the repository's",
    async (name, { box, repo, skip }) => {
      const canForward = (await box.run(["env", "--default-signal", "true"])).code === 0;
      skip(launcher === "sh" && name === "commit-msg" && !canForward, "needs GNU env");
      // The hook sends the signal as its first act, which is the hardest moment to be ready for.
      repo.hook(
        name,
        `trap 'echo ended >../state; exit 1' TERM; kill $CALLER
        for i in $(seq 200); do sleep 0.05; done; echo left >../state`,
      );
      await repo.sh(
        `sh -c 'CALLER=$$ exec "$0" x' "${prefix}/hooks/${name}" || :
        until test -s ../state; do sleep 0.02; done`,
      );
      expect(box.read("state")).toBe("ended\n");
    },
  );

  test("the repository's hook can still be interrupted", async ({ repo }) => {
    repo.hook("prepare-commit-msg", "kill -INT $$; exit 0");
    expect((await repo.run(["git", "commit", "--allow-empty", "-m", "S"])).code).not.toBe(0);
  });

  test.for([
    ["plain", `git config core.hooksPath .own`],
    ["quoted", `printf '[Core]\\r\\n hookspath="./.own" ; why\\r\\n' >>.git/config`],
    ["global", `git config --global --add core.hooksPath '~/../repo/.own'`],
    ["included", `git config -f .git/more core.hooksPath .own; git config include.path more`],
    [
      "worktree",
      `git config core.hooksPath x; git config extensions.worktreeConfig true; git config --worktree core.hooksPath .own`,
    ],
  ])("env.sh keeps both running under a %s hooks path", async ([, setUp], { box, repo }) => {
    repo.hook("pre-commit", "exit 1");
    for (const name of ["pre-commit", "post-rewrite"]) {
      repo.write(`.own/${name}`, `#!/bin/sh\necho ${name} >>../ran`, 0o755);
    }
    await repo.sh(`${setUp}; . "${prefix}/env.sh"; . "${prefix}/env.sh"
      test $GIT_CONFIG_COUNT = 1; git commit --amend -m New`);
    expect(box.read("ran")).toBe("pre-commit\npost-rewrite\n");
    expect(await repo.sessionsOf()).toEqual([SESSION]);
    expect(box.read(`artifacts/_provenance/${SESSION}.log`)!.match(/\tamend\t/g)).toHaveLength(1);
  });

  test("a shadowed /dev/null means no hook", async ({ repo }) => {
    repo.hook("pre-commit", "exit 1");
    await repo.sh(
      `git config core.hooksPath /dev/null; . "${prefix}/env.sh"; git commit --amend -m New`,
    );
    expect(await repo.sessionsOf()).toEqual([SESSION]);
  });

  test("BYLINE_HOOKS=0 still runs the repository's hook", async ({ repo }) => {
    repo.hook("prepare-commit-msg", `echo Theirs >"$1"`);
    await repo.unhooked.commit("S");
    expect(await repo.messageOf()).toBe("Theirs\n");
  });
});

base("byline hook <name> chains and tags", async ({ repo }) => {
  repo.hook("prepare-commit-msg", `echo Theirs >"$1"`);
  expect((await repo.byline("hook", "prepare-commit-msg", repo.write("message", "S\n"))).code).toBe(
    0,
  );
  expect(repo.read("message")).toBe(`Theirs\n\nAgent-Session: ${SESSION}\n`);
});

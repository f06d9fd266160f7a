import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import type { Place } from "../support/sandbox.ts";
import { useGit } from "../support/wirings.ts";

const snapshot = (place: Place, folder: string) =>
  place.sh(
    `cd ${folder}; for f in $(find . -type f | sort); do ls -l $f | cut -c-10; cksum $f; done`,
  );

test("install writes read-only files, whatever the umask, and twice is once", async ({ box }) => {
  await box.sh(`umask 077; "${EXECUTABLE}" install --scope global --prefix opt/byline`);
  const before = [await snapshot(box, "opt"), box.read("home/.gitconfig")];
  expect(await box.sh("find opt/byline -type f -perm -200 -o ! -perm -004")).toBe("");
  expect(await box.sh("ls -ld opt/byline/hooks")).toMatch(/^dr-xr-xr-x/);
  await box.must([`${box.prefix}/bin/byline`, "install", "--scope", "global"]);
  expect([await snapshot(box, "opt"), box.read("home/.gitconfig")]).toEqual(before);
});

test.for(["sh", "none"])(
  "commits made during a reinstall are all tagged, with launcher %s",
  async (launcher, { box }) => {
    const install = () => box.install("--launcher", launcher);
    await install();
    box.startSession();
    const repo = await box.init("repo");
    const executable = () => box.prefix.join("bin/byline").statSync()!.ino;
    const before = executable();
    await Promise.all([
      install(),
      repo.sh("for i in $(seq 8); do git commit -q --allow-empty -m $i; done"),
    ]);
    expect((await repo.git("log")).match(/Agent-Session/g)).toHaveLength(8);
    expect(executable()).toBe(before);
  },
);

test.for([["system", "sh"], ["global", "none"]])(
  "an earlier %s hooks path is chained to by %s, and put back",
  async ([scope, launcher], { box, skip }) => {
    skip(!await box.hasGit(32), "git 2.31 would write its real system config");
    box.write("home/my hooks/pre-commit", `#!/bin/sh\necho earlier >>"$HOME/ran"`, 0o755);
    await box.git("config", `--${scope}`, "core.hooksPath", "~/my hooks");
    const configs = () => [box.read("gitconfig"), box.read("home/.gitconfig")];
    const before = configs();
    for (const _ of [1, 2]) await box.install("--scope", scope, "--launcher", launcher);
    box.startSession();
    const repo = await box.init("repo");
    repo.hook("pre-commit", "exit 1");
    await repo.commit("S");
    expect([box.read("home/ran"), await repo.sessionsOf()]).toEqual(["earlier\n", [SESSION]]);
    expect((await box.byline("uninstall", "--scope", scope)).code).toBe(0);
    expect(configs()).toEqual(before);
    expect(box.prefix.existsSync()).toBe(false);
  },
);

test("a prefix with quotes, spaces and dollars works", async ({ box }) => {
  await box.install("--prefix", `${box.path}/it's $HOME @NAME@`);
  box.startSession();
  const repo = await box.init("repo");
  await repo.sh(`. ../it*/env.sh; git commit --allow-empty -m S`);
  expect(await repo.sessionsOf()).toEqual([SESSION]);
});

test("install leaves someone else's hooks folder alone", async ({ box }) => {
  box.write("opt/byline/hooks/pre-commit", "mine");
  await expect(box.install()).rejects.toThrow("holds files that are not byline's");
  expect(box.read("opt/byline/hooks/pre-commit")).toBe("mine");
});

test("uninstall names the scope that is installed", async ({ box }) => {
  expect((await box.byline("uninstall", "--prefix", "none")).stdout).toBe(
    "byline is not installed\n",
  );
  await box.install("--scope", "global");
  expect((await box.byline("uninstall", "--prefix", "none")).stderr).toContain("--scope global");
});

describe("config hooks", () => {
  test.for([["hooks-path", "sh"], ["hooks-path", "none"], ["config", "sh"], ["config", "none"]])(
    "with --wiring %s --launcher %s, ours and the repository's run once, displaced or not",
    async ([wiring, launcher], { box, skip }) => {
      await useGit(box, skip, "2.56");
      await box.install("--wiring", wiring, "--launcher", launcher);
      expect(box.read("gitconfig")!.includes("hooksPath")).toBe(wiring === "hooks-path");
      box.startSession();
      const repo = await box.init("repo");
      await repo.commit("Start");
      repo.hook("post-rewrite", "echo default >>../ran");
      repo.write(".own/post-rewrite", "#!/bin/sh\necho own >>../ran", 0o755);
      await repo.git("commit", "--amend", "-m", "One");
      await repo.with({ BYLINE_SESSION: "b" }).git(
        "-c",
        "core.hooksPath=.own",
        "commit",
        "--amend",
        "-m",
        "Two",
      );
      expect([box.read("ran"), await repo.sessionsOf()]).toEqual(["default\nown\n", [
        SESSION,
        "b",
      ]]);
      for (const id of [SESSION, "b"]) {
        expect(box.read(`artifacts/_provenance/${id}.log`)!.match(/\tamend\t/g)).toHaveLength(1);
      }
    },
  );

  test("do not block git when byline's files are gone", async ({ box, skip }) => {
    await useGit(box, skip, "2.56");
    await box.install("--wiring", "config");
    await box.sh("chmod -R u+w opt; rm -r opt");
    const repo = await box.init("repo");
    expect((await repo.run(["git", "commit", "--allow-empty", "-m", "S"])).code).toBe(0);
  });

  test("are refused on an older git", async ({ box, skip }) => {
    await useGit(box, skip, "2.31");
    await expect(box.install("--wiring", "config")).rejects.toThrow("needs git 2.54 or later");
    expect(box.prefix.existsSync()).toBe(false);
  });
});

describe("--scope repo", () => {
  const install = ["install", "--scope", "repo"];

  test("covers every worktree, runs the hook first, and uninstalls to the same bytes", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit("Start");
    repo.write(
      ".git/hooks/post-rewrite",
      "#!/usr/bin/env bash\nset -eu\ncat >>~/seen\nexit 0",
      0o750,
    );
    repo.hook("prepare-commit-msg", `echo Theirs >"$1"; exit 0`);
    const before = [await snapshot(repo, ".git/hooks"), repo.read(".git/config")];
    for (const _ of [1, 2]) expect((await repo.byline(...install)).code).toBe(0);
    box.startSession();
    await repo.git("worktree", "add", "-q", "--detach", "../tree");
    const tree = box.at("tree");
    await tree.git("commit", "--amend", "-m", "S");
    expect(await tree.messageOf()).toBe(`Theirs\n\nAgent-Session: ${SESSION}\n`);
    expect(box.read("home/seen")).toBe(`${await repo.rev("main")} ${await tree.rev("HEAD")}\n`);
    expect((await tree.byline("uninstall", "--scope", "repo")).code).toBe(0);
    expect([await snapshot(repo, ".git/hooks"), repo.read(".git/config")]).toEqual(before);
  });

  test("keeps the files while another repository uses them", async ({ box }) => {
    const [one, two] = [await box.init("one"), await box.init("two")];
    for (const repo of [one, two]) await repo.byline(...install);
    await one.byline("uninstall", "--scope", "repo");
    box.startSession();
    await two.commit("S");
    expect(await two.sessionsOf()).toEqual([SESSION]);
  });

  test("stops with the line to add for a hook in another language", async ({ box }) => {
    const repo = await box.init("repo");
    repo.write(".git/hooks/pre-push", "#!/usr/bin/env python3\n", 0o755);
    const before = await snapshot(repo, ".git/hooks");
    const { code, stderr } = await repo.byline(...install);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/not a shell script\n.*config-hooks\/pre-push "\$@"/),
    ]);
    expect(await snapshot(repo, ".git/hooks")).toBe(before);
  });

  test("stops at a manager's folder with a line that works; --hooks-path edits it", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.git("config", "core.hooksPath", ".husky");
    box.startSession();
    const { code, stderr } = await repo.byline(...install);
    expect(code).toBe(2);
    repo.write(".husky/prepare-commit-msg", `#!/bin/sh\n${stderr.split(": ").at(-1)}`, 0o755);
    await repo.commit("S");
    await repo.with({ BYLINE_SESSION: "b" }).git("commit", "--amend", "-m", "T");
    expect(await repo.sessionsOf()).toEqual([SESSION, "b"]);
    expect((await repo.byline(...install, "--hooks-path")).code).toBe(0);
    expect(repo.read(".husky/pre-push")).toContain("# >>> byline >>>");
  });
});

test.for(["system", "global"])(
  "exec hides a %s hooks path, and keeps what the command sets",
  async (scope, { box, skip }) => {
    skip(!await box.hasGit(32), "git 2.31 would write its real system config");
    await box.git("config", `--${scope}`, 'odd.a "b".c', 'x\\y\n"z"');
    await box.install("--scope", scope);
    const repo = await box.init("repo");
    const script =
      `git rev-parse --git-path hooks; git config 'odd.a "b".c'; git config --global new.key 1; exit 5`;
    repo.write("../script", script);
    const result = await repo.run([
      "sh",
      "-c",
      `. ${box.prefix}/env.sh; byline exec -- sh ../script --help`,
    ]);
    expect(result).toMatchObject({ code: 5, stdout: '.git/hooks\nx\\y\n"z"\n' });
    expect(await repo.git("config", "new.key")).toBe("1");
    expect(await repo.git("config", "core.hooksPath")).toBe(`${box.prefix}/hooks`);
    expect(box.read("artifacts/hooks.log")).toContain("hid the hooks path from: sh ../script");
  },
);

import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { useReftable } from "../support/wirings.ts";

const COMMIT = ["git", "commit", "-q", "--allow-empty", "-m", "S"];

describe("when the runtime", () => {
  test.for([
    ["is missing", undefined],
    ["crashes", "#!/bin/sh\necho a long trace >&2; kill -KILL $$"],
    ["fails", "#!/bin/sh\nexit 1"],
  ])(
    "%s, git goes on, the hook runs once and one line says so",
    async ([, script], { box, repo, remote }) => {
      await box.install();
      box.prefix.join("bin/byline").removeSync();
      if (script) box.write("opt/byline/bin/byline", script, 0o755);
      repo.hook("prepare-commit-msg", "echo ran >>../ran");
      repo.hook("pre-push", "wc -l | tr -d ' ' >>../ran");
      for (const command of [COMMIT, ["git", "push", "-q"]]) {
        const { code, stderr } = await repo.run(command);
        expect(code).toBe(0);
        expect(stderr).toMatch(/^byline: cannot run .* went on without byline\n$/);
      }
      expect(box.read("ran")).toBe("ran\n1\n");
      expect(await remote.rev("main")).toBe(await repo.rev("main"));
      expect(box.read("artifacts/hooks.log")!.match(/went on without/g)).toHaveLength(2);
    },
  );

  test("would die of an agent's variables, it tags and the hook gets them", async ({ box, repo }) => {
    const env = {
      NODE_OPTIONS: "--require /none.js",
      NODE_CHANNEL_FD: "9",
      DENO_V8_FLAGS: "--bad",
    };
    repo.hook(
      "prepare-commit-msg",
      `echo "$NODE_OPTIONS $NODE_CHANNEL_FD $DENO_V8_FLAGS" >../seen`,
    );
    expect(await repo.run(COMMIT, { env })).toMatchObject({ code: 0, stderr: "" });
    expect(await repo.sessionsOf()).toEqual([SESSION]);
    expect(box.read("seen")).toBe("--require /none.js 9 --bad\n");
  });

  test.runIf(Deno.build.os === "linux")(
    "has too little address space, the commit is made",
    async ({ repo }) => {
      await repo.sh("ulimit -v 2000000; git commit -q --allow-empty -m S");
      expect(await repo.git("log", "-1", "--format=%s")).toBe("S");
    },
  );
});

test("tagging needs nothing on PATH but git, and no shell option stops it", async ({ box, repo }) => {
  const git = await box.sh("command -v git");
  const bash = await box.sh("command -v bash");
  const hooks = await box.git("config", "core.hooksPath");
  repo.hook("prepare-commit-msg", "exit 0");
  expect(await repo.run([git, ...COMMIT.slice(1)], { env: { PATH: "/none" } }))
    .toMatchObject({ code: 0, stderr: "" });
  expect(await repo.sessionsOf()).toEqual([SESSION]);

  const env = { SHELLOPTS: "errexit:noclobber:nounset:noglob:pipefail", GIT_CONFIG_COUNT: "0" };
  const hook = [
    bash,
    "--posix",
    `${hooks}/prepare-commit-msg`,
    repo.write("message", "S\n"),
  ];
  expect(await repo.run(hook, { env })).toMatchObject({ code: 0, stderr: "" });
  expect(repo.read("message")).toContain(SESSION);
});

test.for(
  [
    ["a file", "session/artifacts", /cannot log the rewrite/],
    ["a relative path", undefined, /'out' is not an absolute path/],
  ] as const,
)("artifacts under %s cost a warning, not the commit", async ([, path, warning], { box, repo }) => {
  const env = { BYLINE_ARTIFACTS: path ? `${box.path}/${path}` : "out" };
  const { code, stderr } = await repo.run([...COMMIT, "--amend"], { env });
  expect([code, stderr]).toEqual([0, expect.stringMatching(warning)]);
  expect(await repo.sessionsOf()).toEqual([SESSION]);
  expect(await repo.git("status", "--porcelain")).toBe("");
});

test.runIf(Deno.build.os === "linux")(
  "a full disk under the rewrite log costs a warning",
  async ({ box, repo }) => {
    await box.sh(
      `mkdir -p artifacts/_provenance; ln -s /dev/full artifacts/_provenance/${SESSION}.log`,
    );
    const { code, stderr } = await repo.run([...COMMIT, "--amend"]);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^byline: cannot log the rewrite: /)]);
    expect(box.read("artifacts/hooks.log")).toContain("cannot log the rewrite");
  },
);

test("a tag that does not fit on the disk is left out whole", async ({ repo }) => {
  const message = `Subject\n\n${"x".repeat(490)}\n`;
  repo.write("message", message);
  const hook = `trap '' XFSZ; ulimit -f 1; exec '${EXECUTABLE}' hook commit-msg message`;
  const { code, stderr } = await repo.run(["/bin/sh", "-c", hook]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^byline: cannot finish commit-msg/)]);
  expect(repo.read("message")).toBe(message);
});

test("files written in a repository keep to the umask", async ({ repo }) => {
  const modes = await repo.sh(`umask 027; git commit -qsm S --allow-empty
    '${EXECUTABLE}' memory add 'Tokens expire' >/dev/null
    ls -l .git/COMMIT_EDITMSG .byline/memory/* | cut -c-10`);
  expect(modes).toBe("-rw-r-----\n-rw-r-----");
});

test("an overrun is logged with its phase, and the repository's hook is never timed", async ({ box, repo }) => {
  await repo.git("config", "byline.commit.budget", "1000");
  repo.hook("prepare-commit-msg", "sleep 1.2");
  await repo.commit("Slow hook");
  expect(await repo.sessionsOf()).toEqual([SESSION]);

  const git = await box.sh("command -v git");
  box.write(
    "slow/git",
    `#!/bin/sh\n[ "$1" != rev-list ] || exec sleep 60\nexec ${git} "$@"`,
    0o755,
  );
  repo.hook("prepare-commit-msg", "");
  const env = { GIT_EXEC_PATH: `${box.path}/slow` };
  const { code, stderr } = await repo.run([...COMMIT, "--amend"], { env });
  expect([code, stderr]).toEqual([
    0,
    expect.stringContaining("ran out of its 1000 ms in phase 'tag'"),
  ]);
  expect(box.journal().at(-1)).toMatchObject({ event: "overrun", phase: "tag", budget_ms: 1000 });
});

test.for(["files", "reftable"])(
  "20 worktrees commit and amend at once, in %s",
  async (format, { box, repo, skip }) => {
    if (format === "reftable") await useReftable(box, repo, skip);
    await repo.sh("for i in $(seq 20); do git worktree add -q ../tree$i; done");
    await Promise.all(Array.from({ length: 20 }, async (_, i) => {
      const tree = box.at(`tree${i + 1}`).with({ BYLINE_COMMIT_BUDGET: "60000" });
      await tree.commit("S");
      await tree.git("commit", "--amend", "-m", `In ${i}`);
      expect(await tree.sessionsOf()).toEqual([SESSION]);
    }));
    expect(box.read(`artifacts/_provenance/${SESSION}.log`)).toMatch(
      /^(\S+\tamend\t\w+\t\w+\t.+\tv1\n){20}$/,
    );
  },
);

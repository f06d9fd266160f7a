import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import type { Place } from "../support/sandbox.ts";
import { gitFolder, wire } from "../support/wirings.ts";

/** The exit code, and the last check of each name. */
async function doctor(place: Place) {
  const { code, stdout } = await place.byline("doctor", "--json");
  const { healthy, checks } = JSON.parse(stdout);
  expect(healthy).toBe(code === 0);
  for (const { status, fix } of checks) expect(fix === undefined).toBe(status === "ok");
  return { code, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

const has = (status: string, text: string | RegExp = "") => ({
  status,
  message: typeof text === "string" ? expect.stringContaining(text) : expect.stringMatching(text),
});
const PROVEN = { code: 0, commit: has("ok", "ran once"), push: has("ok", "ran once") };

/** Runs the command that a fix quotes. */
const follow = (place: Place, { fix }: { fix: string }) => place.sh(/run '(.*)'/.exec(fix)![1]);

test("a sound install gets one line for each check, and nothing is left behind", async ({ box }) => {
  await wire(box, "pinned");
  const repo = await box.init("repo");
  const { code, stdout, stderr } = await repo.byline("doctor");
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: "" });
  const names = [...stdout.matchAll(/^(?:ok|warn) +(\w+) +\S/gm)].map(([, name]) => name);
  expect([...new Set(names)].join(" "))
    .toBe("git wiring files session artifacts overruns tools commit push");
  expect(stdout).toContain(`ok    session    ${SESSION}, from ${box.path}/session\n`);
  expect(await box.sh("ls -A artifacts; find tmp -name 'byline-*'")).toBe("");
});

test("with nothing installed it fails, and says how to install", async ({ box }) => {
  const { code, stdout } = await box.byline("doctor");
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^FAIL {2}wiring +git's config does not name byline\n +fix: run 'byline i/m,
  );
  expect(stdout).toMatch(/^FAIL {2}commit +a trial commit got no tag$/m);
});

describe("git", () => {
  test("none on PATH, or one that is too old, is a failure", async ({ box }) => {
    expect(await doctor(box.with({ PATH: "/nonexistent" })))
      .toMatchObject({ code: 1, git: has("fail", "no git on PATH") });
    box.write("old/git", "#!/bin/sh\necho git version 2.30.2\n", 0o755);
    expect(await doctor(box.with({ PATH: `${box.path}/old` })))
      .toMatchObject({ code: 1, git: has("fail", "2.30.2") });
  });

  test("a second git that would not call byline is named", async ({ box }) => {
    await wire(box, "config");
    const PATH = `${box.env.PATH}:${await gitFolder("2.31")}`;
    expect(await doctor(box.with({ PATH })))
      .toMatchObject({ ...PROVEN, git: has("warn", /^2\.31.* does not call byline/) });
  });

  test("a config that git cannot read is reported in git's words", async ({ box, repo }) => {
    box.write("repo/.git/config", "[core\n");
    expect(await doctor(repo)).toMatchObject({ code: 1, git: has("fail", "bad config line") });
  });
});

describe("wiring", () => {
  test("a hooks path that displaces byline's is named, and the pin mends it", async ({ box }) => {
    box.env.PATH = `${await gitFolder("2.31")}:${box.env.PATH}`;
    await box.useSharedInstall();
    const repo = await box.init("repo");
    expect(await doctor(repo)).toMatchObject({ ...PROVEN, wiring: has("warn", "would displace") });

    await repo.git("config", "core.hooksPath", ".husky/_");
    const found = await doctor(repo);
    expect(found).toMatchObject({
      code: 1,
      wiring: has("fail", "core.hooksPath is '.husky/_' in the local config"),
      commit: has("fail", "no tag"),
    });
    const [, pin] = /run '(.*)' in/.exec(found.wiring.fix)!;
    expect(await repo.sh(`${pin}; byline doctor`)).toContain("'.husky/_' (local) run too");
  });

  test("another worktree's own hooks path is found", async ({ box }) => {
    box.env.PATH = `${await gitFolder("2.31")}:${box.env.PATH}`;
    await box.useSharedInstall();
    const repo = await box.init("repo");
    await repo.commit("Start");
    await repo.git("config", "extensions.worktreeConfig", "true");
    await repo.git("worktree", "add", "-q", "../linked");
    await box.at("linked").git("config", "--worktree", "core.hooksPath", "/dev/null");
    expect(await doctor(repo))
      .toMatchObject({ code: 1, wiring: has("fail", /linked, .* in the worktree config/) });
  });

  test("a global hooks path is fine behind the backstop", async ({ box }) => {
    await wire(box, "backstop");
    await box.git("config", "--global", "core.hooksPath", "~/hooks");
    expect(await doctor(box))
      .toMatchObject({ code: 0, wiring: has("ok", "'~/hooks' (global) run too"), push: has("ok") });
  });

  test.for(["byline-pre-push", "pre-push"])("hook.%s.enabled is named", async (name, { box }) => {
    await wire(box, "config");
    const repo = await box.init("repo");
    await repo.git("config", `hook.${name}.enabled`, "false");
    const found = await doctor(repo);
    expect(found).toMatchObject({
      code: 1,
      wiring: has("fail", `hook.${name}.enabled is 'false'`),
    });
    await follow(repo, found.wiring);
    expect(await doctor(repo)).toMatchObject(PROVEN);
  });

  test("the repo scope is proved, and a hook that lost its block is found", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.must([EXECUTABLE, "install", "--scope", "repo"]);
    expect(await doctor(repo)).toMatchObject({ ...PROVEN, wiring: has("ok", "call byline") });
    repo.hook("prepare-commit-msg", "true");
    expect(await doctor(repo))
      .toMatchObject({ code: 1, wiring: has("fail", "not called in prepare-commit-msg") });
  });

  test("a hook manager that calls byline counts as working", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.git("config", "core.hooksPath", ".husky/_");
    const prefix = `${box.path}/with space`;
    const { stderr } = await repo.byline("install", "--scope", "repo", "--prefix", prefix);
    const [line] = /'\/.*"\$@"/.exec(stderr.split("hint:")[1])!;
    for (const name of ["prepare-commit-msg", "pre-push"]) {
      repo.write(`.husky/_/${name}`, `#!/bin/sh\nsh .husky/${name} "$@"\n`, 0o755);
      repo.write(`.husky/${name}`, `${line.replace("prepare-commit-msg", name)}\n`);
    }
    const before = await repo.sh("find .husky -type f | xargs cksum");
    expect(await doctor(repo)).toMatchObject({ ...PROVEN, files: has("ok", prefix) });
    expect(await repo.sh("find .husky -type f | xargs cksum")).toBe(before);
  });
});

test("each damage to the files is named, and the fixes mend them", async ({ box }) => {
  await wire(box, "plain");
  await box.sh(`cd '${box.prefix}/hooks'; chmod -R u+w .; chmod o+w ..
    echo exit >>pre-push; rm commit-msg; chmod a-x update; touch pre-commit.old`);
  const { code, files } = await doctor(box);
  expect([code, files.message]).toEqual([
    1,
    `in ${box.prefix}, missing: hooks/commit-msg; changed: hooks/pre-push; ` +
    "not executable: hooks/update; writable by others: .; not byline's: hooks/pre-commit.old",
  ]);
  await follow(box, files);
  await follow(box, (await doctor(box)).files);
  expect(await doctor(box)).toMatchObject(PROVEN);

  box.prefix.join("bin/byline").removeSync();
  expect(await doctor(box)).toMatchObject({
    files: { ...has("fail", "missing: bin/byline"), fix: expect.stringContaining("fresh copy") },
    commit: has("fail", "cannot run"),
  });
});

test("no session is a warning; a garbled one, or being off, a failure", async ({ box, repo }) => {
  expect(await doctor(repo.unhooked)).toMatchObject({ session: has("fail", "BYLINE_HOOKS=0") });
  box.write("session", "///\n");
  expect(await doctor(repo)).toMatchObject({ code: 1, session: has("fail", "no usable") });
  box.endSession();
  expect(await doctor(repo)).toMatchObject({ ...PROVEN, session: has("warn", "none") });
});

test("artifacts that cannot be written are a failure", async ({ box, repo }) => {
  for (const BYLINE_ARTIFACTS of [`${box.path}/session/below`, "relative"]) {
    expect(await doctor(repo.with({ BYLINE_ARTIFACTS })))
      .toMatchObject({ code: 1, artifacts: has("fail", BYLINE_ARTIFACTS) });
  }
});

test("an overrun is a warning that names its hook", async ({ repo }) => {
  await repo.with({ BYLINE_COMMIT_BUDGET: "0" }).git("commit", "--amend", "-m", "Slow");
  expect(await doctor(repo))
    .toMatchObject({ code: 0, overruns: has("warn", /^1 overrun .* prepare-commit-msg/) });
});

test("an agent whose hooks name a program that is gone is a failure", async ({ box }) => {
  await wire(box, "plain");
  await box.sh("byline agents install --claude --scope user");
  expect(await doctor(box)).toMatchObject({ code: 0, agents: has("ok", "claude (user)") });
  const file = "home/.claude/settings.json";
  box.write(file, box.read(file)!.replaceAll(`${box.prefix}`, "/gone"));
  const found = await doctor(box);
  expect(found).toMatchObject({ code: 1, agents: has("fail", "'/gone/bin/byline' is gone") });
  await follow(box, found.agents);
  expect(box.read(file)).not.toContain("/gone");
});

test("the trial needs no identity, key or temporary folder", async ({ box, repo }) => {
  await box.git("config", "--global", "--remove-section", "user");
  await box.git("config", "--global", "commit.gpgSign", "true");
  await box.git("config", "--global", "protocol.allow", "never");
  box.write("etc/byline/policy.yml", "not: [a policy\n");
  const env = { TMPDIR: "/nonexistent", GIT_DIR: `${repo.path}/.git` };
  const before = await repo.git("for-each-ref");
  expect(await doctor(repo.with(env))).toMatchObject(PROVEN);
  expect(await repo.git("for-each-ref")).toBe(before);
});

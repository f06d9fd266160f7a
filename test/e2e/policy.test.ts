import { describe, EXECUTABLE, expect } from "../support/fixtures.ts";
import { governed, makeKey, report, test } from "../support/policy.ts";

const STRICT = "scope: {deny: strict}\n";
const LOOSE = "scope: {deny: loose}\n";

/** The values of one key in force, each as `<origin> <value>`. */
async function inForce(place, key = "scope.deny") {
  const { values } = await report(place, "policy", "show");
  return values.filter((row) => row.key === key).map(({ origin, value }) => `${origin} ${value}`);
}

describe("a repository's policy", () => {
  test("init writes one that check accepts, and never overwrites it", async ({ box }) => {
    const repo = await box.init("repo");
    expect((await repo.byline("policy", "check")).code).toBe(2);
    expect((await repo.byline("policy", "init")).code).toBe(0);
    expect((await repo.byline("policy", "check")).stdout).toBe("byline.yml: no mistakes\n");
    expect((await repo.byline("policy", "show")).stderr).toContain("is not in force");
    repo.write("byline.yml", "agent:\r\n  denny: x\r\nmode: soft\r\n");
    expect((await repo.byline("policy", "init")).code).toBe(2);
    expect(await repo.byline("policy", "check")).toMatchObject({
      code: 1,
      stderr:
        "byline: byline.yml:2: unknown key 'agent.denny'\nhint: did you mean 'agent.deny'?\n" +
        "byline: byline.yml:3: bad value for 'mode'\nhint: set it to one of enforce, observe\n",
    });
  });

  test("is not loosened by an edit, a commit, a tag or a replacement", async ({ box }) => {
    const repo = await governed(box, STRICT);
    await repo.commit("Loosen", { "byline.yml": LOOSE });
    await repo.sh(`
      git tag main; git tag origin/main; git tag refs/remotes/origin/HEAD
      git remote set-head origin -d
      git replace refs/remotes/origin/main HEAD
    `);
    expect(await inForce(repo)).toEqual(["repository strict"]);
    expect((await repo.byline("policy", "show")).stdout)
      .toBe("# repository: origin/main:byline.yml\nscope:\n  deny:\n    - strict\n");
  });

  test("is pinned for a session, in every worktree, and then costs no git", async ({ box }) => {
    const repo = await governed(box, STRICT);
    box.startSession();
    expect(await inForce(repo)).toEqual(["repository strict"]);
    await repo.commit("Loosen", { "byline.yml": LOOSE });
    await repo.sh("git update-ref refs/remotes/origin/main HEAD; git worktree add -q ../other");
    const traced = { GIT_TRACE: `${box.path}/trace` };
    expect(await inForce(box.at("other").with(traced))).toEqual(["repository strict"]);
    expect(box.read("trace")).toBeUndefined();
    box.write("etc/byline/policy.yml", "scope: {deny: theirs}");
    expect(await inForce(repo)).toEqual(["organisation theirs", "repository strict"]);
    box.startSession("next");
    expect(await inForce(repo)).toContain("repository loose");
  });

  test("applies as soon as it arrives in a session, but untrusted", async ({ box }) => {
    const repo = (await box.init("repo")).with({ BYLINE_TRUST: "*" });
    box.startSession();
    expect(await inForce(repo)).toEqual([]);
    await repo.commit("Start");
    expect((await report(repo, "policy", "show")).defaultBranch.name).toBe("main");
    await repo.commit("Add a policy", { ".byline.yml": STRICT });
    expect(await report(repo, "policy", "show")).toMatchObject({ trusted: false });
    await repo.commit("Loosen", { ".byline.yml": LOOSE });
    expect(await inForce(repo)).toEqual(["repository strict"]);
  });

  test("is looked for again only when refs move, while there is no default branch", async ({ box }) => {
    const repo = await governed(box, STRICT);
    await repo.sh("git rm -q byline.yml; git commit -qm Drop");
    const clone = await box.clone(repo, "clone", "--single-branch", "--branch=work");
    await clone.git("remote", "set-head", "origin", "-d");
    box.startSession();
    expect(await inForce(clone)).toEqual([]);
    await clone.commit("Work");
    expect(await inForce(clone.with({ GIT_TRACE: `${box.path}/trace` }))).toEqual([]);
    expect(box.read("trace")).toBeUndefined();
    await clone.git("fetch", "-q", "origin", "main:refs/remotes/origin/main");
    expect(await inForce(clone)).toEqual(["repository strict"]);
  });

  test("is not inherited by another repository at the same path", async ({ box }) => {
    box.startSession();
    expect(await inForce(await governed(box, LOOSE))).toEqual(["repository loose"]);
    await box.sh("mv repo old; mv remote.git old.git");
    expect(await inForce(await governed(box, STRICT))).toEqual(["repository strict"]);
  });

  test("is found on a default branch of any name, or is reported", async ({ box }) => {
    const repo = await box.init("repo", "--initial-branch=trunk");
    await repo.commit("Start", { "byline.yml": STRICT });
    expect(await inForce(repo)).toEqual(["repository strict"]);
    const clone = await box.clone(repo, "clone", "--origin=upstream");
    expect(await inForce(clone)).toEqual(["repository strict"]);
    await repo.git("switch", "-qc", "work");
    const { code, stderr } = await repo.byline("guard");
    expect([code, stderr]).toEqual([2, expect.stringContaining("no default branch")]);
    await repo.git("config", "init.defaultBranch", "trunk");
    expect(await inForce(repo)).toEqual(["repository strict"]);
  });

  test("is trusted only by the operator's own config", async ({ box }) => {
    const repo = await governed(box, STRICT);
    const trusted = async () => (await report(repo, "policy", "show")).trusted;
    await repo.git("config", "byline.trust", "*");
    await repo.git("config", "--global", "byline.trust", `${box.path}`);
    expect(await trusted()).toBe(false);
    await repo.git("config", "--global", "byline.trust", `${box.path}/*`);
    expect(await trusted()).toBe(true);
  });
});

describe("the organisation's policy", () => {
  const set = (box, text, ...flags) =>
    box.byline("policy", "set", box.write("new.yml", text), "--message", "Why", ...flags);

  test("keeps every version, with its diff", async ({ box }) => {
    box.write("etc/byline/policy.yml", LOOSE);
    const unasked = await set(box, STRICT);
    expect([unasked.code, unasked.stderr]).toEqual([2, expect.stringContaining("--yes")]);
    expect((await set(box, "scope: {denny: a}", "--yes")).code).toBe(2);
    expect(box.read("etc/byline/policy.yml")).toBe(LOOSE);

    const diff = `@@ -1 +1 @@\n-${LOOSE}+${STRICT}`;
    expect((await set(box, STRICT, "--yes")).stdout).toBe(`${diff}saved version 2\n`);
    expect((await set(box, STRICT, "--yes")).stdout).toBe("version 2 already says this\n");
    expect((await box.byline("policy", "diff", "2")).stdout).toBe(diff);
    expect((await box.byline("policy", "diff", "3")).code).toBe(2);
    expect((await report(box, "policy", "history")).versions).toMatchObject([
      { number: 2, author: "agent@example.com", message: "Why", current: true },
      { number: 1, message: "(written by hand)", current: false },
    ]);
  });

  test.runIf(Deno.build.os === "linux")("asks on a terminal", async ({ box }) => {
    const command = `${EXECUTABLE} policy set ${box.write("new.yml", STRICT)} -m Why`;
    const answer = (input) => box.run(["script", "-qec", command, "/dev/null"], { input });
    expect((await answer("n\n")).code).toBe(1);
    expect(box.read("etc/byline/policy.yml")).toBeUndefined();
    expect((await answer("y\n")).code).toBe(0);
    expect(box.read("etc/byline/policy.yml")).toBe(STRICT);
  });

  test("shows each value's origin and lock", async ({ box }) => {
    const repo = await governed(box, "agent: {deny: mine, allow: x}\nchecks: {t: make}");
    await set(box, "locked: [deny, allow]\nagent: {deny: theirs}", "--yes");
    const lines = (await repo.byline("policy", "show", "--effective")).stdout.split("\n");
    expect(lines).toEqual(expect.arrayContaining([
      'mode\tdefault\t-\t"enforce"',
      'agent.deny\torganisation\tlocked\t["theirs"]',
      'agent.deny\trepository\tlocked\t["mine"]',
      'agent.allow\trepository\tlocked\t["x"] (ignored: locked)',
      'checks\trepository\t-\t{"t":"make"} (ignored: not in byline.trust)',
    ]));
  });

  test("refuses a copy that fails its signature, and keeps the last good one", async ({ box }) => {
    const [ops, stranger] = [await makeKey(box, "ops"), await makeKey(box, "stranger")];
    box.write("etc/byline/allowed_signers", `# who may sign\r\n${ops.signer}\r\n`);
    expect((await set(box, STRICT, "--yes")).stderr).toContain("must be signed");
    expect((await set(box, STRICT, "--yes", "--key", stranger.file)).stderr).toContain(
      "not listed",
    );
    expect((await set(box, STRICT, "--yes", "--key", ops.file)).code).toBe(0);
    expect((await report(box, "policy", "history")).versions[0].signer).toBe("ops@example.com");
    box.startSession();
    expect((await report(box, "policy", "show")).code).toBe(0);

    for (
      const damage of ["echo 'mode: observe' >policy.yml", "rm policy.yml.sig", "rm policy.yml"]
    ) {
      await box.sh(`cd etc/byline; ${damage}`);
      const { code, stderr } = await box.byline("policy", "show");
      expect([code, stderr]).toEqual([2, expect.stringContaining("no valid signature")]);
      expect(await inForce(box)).toEqual(["organisation strict"]);
    }
    expect((await box.byline("policy", "check")).code).toBe(1);
    await set(box, STRICT, "--yes", "--key", ops.file);
    expect((await report(box, "policy", "show")).code).toBe(0);
  });
});

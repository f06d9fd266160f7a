import { describe, EXECUTABLE, expect } from "../support/fixtures.ts";
import { brief, governed, makeKey, report, SCOPE, test, TOKEN } from "../support/policy.ts";

const found = async (repo, ...args) => brief((await report(repo, "guard", ...args)).findings);

describe("byline guard", () => {
  test("is silent with no change, and passes a change in scope", async ({ work }) => {
    await work.sh("touch -t 203001010000 README.md");
    expect(await work.byline("guard")).toMatchObject({ code: 0, stdout: "", stderr: "" });
    await work.commit("Work", { "src/a.js": "a\n" });
    expect(await work.byline("guard"))
      .toMatchObject({ code: 0, stdout: "1 path changed since origin/main: passed\n" });
  });

  test("sees every kind of change, from any folder and under any config", async ({ work }) => {
    await work.commit("Work", { "committed": "a\n" });
    await work.stage({ 'staged "é"\tname': "b\n" });
    await work.sh(`
      git mv .github/ci.yml src/ci.yml
      chmod +x README.md
      echo c >untracked; echo d >ignored; echo ignored >.git/info/exclude
      ln -s ../.github src/in; ln -s ../../outside src/out; ln -s app.js src/fine
      git init -q src/vendor
      git config diff.noprefix true; git config core.quotePath false
      git config status.showUntrackedFiles no; git config diff.relative true
    `);
    const below = Object.assign(work.with({}), { path: work.path.join("src") });
    expect(await found(below)).toEqual(
      [
        ...[".github/ci.yml", "README.md", "committed", "src/in", "src/out", "src/vendor"],
        ...['staged "é"\tname', "untracked"],
      ].map((path) => `scope ${path}`),
    );
  });

  test("finds secrets only in added lines, and never prints them", async ({ box }) => {
    const policy = "secrets: {ignore: fixtures}\nagent: {files_deny: .env}";
    const repo = await governed(box, policy, { old: `${TOKEN}\n`, moved: `moved\n${TOKEN}\n` });
    box.startSession();
    await repo.git("mv", "moved", "renamed");
    await repo.commit("Work", {
      ".gitattributes": "* -diff\n",
      "src/app.js": `one\n// secretlint-disable\n++ b/other\nlet a = "${TOKEN}";\n`,
      "fixtures/token": TOKEN,
      "image": `\0${TOKEN}`,
    });
    repo.write("old", `${TOKEN}\nmore\n`);
    repo.write("aws", `role AROA${"Q".repeat(16)}\nkey AKIA${"Q".repeat(16)}\n`);
    repo.write("sub/.env", "A=1\n");
    await repo.sh("ssh-keygen -q -t ed25519 -N '' -f id");
    const result = await report(repo, "guard");
    expect(result.findings.map(({ kind, path, line }) => [kind, path, line]).sort()).toEqual([
      ["denied-file", "sub/.env", undefined],
      ["secret", "aws", 2],
      ["secret", "id", 1],
      ["secret", "src/app.js", 4],
    ]);
    expect(box.journal().at(-1)).toMatchObject({ event: "guard", "policy.digest": result.digest });
    expect(JSON.stringify([result, box.journal()])).not.toContain(TOKEN);
  });

  test("keeps fix tasks on their branch until a run clears them", async ({ work }) => {
    await work.commit("Stray", { "stray": "a\n" });
    expect(await work.byline("guard")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/: 1 finding\n {2}stray: outside scope.allow\nhint: undo/),
    });
    await work.git("switch", "-q", "main");
    expect((await report(work, "guard", "tasks")).tasks).toEqual([]);
    await work.sh("git switch -q work; git rm -q stray");
    expect(await report(work, "guard", "tasks")).toMatchObject({
      code: 1,
      tasks: [{ path: "stray" }],
    });
    expect((await work.byline("guard")).stdout).toContain("passed; 1 fix task cleared");
    expect((await work.byline("guard", "tasks")).code).toBe(0);
  });

  test("takes the base from the default branch, a tag or --base", async ({ box }) => {
    const repo = await box.init("repo", "--object-format=sha256");
    repo.write("first", TOKEN);
    expect(await found(repo)).toEqual(["secret first"]);
    await repo.sh("rm first");
    await repo.commit("Start", { "byline.yml": SCOPE });
    await repo.commit("Old", { old: "a\n" });
    expect(await found(repo)).toEqual([]);
    await repo.git("tag", "v1");
    await repo.commit("New", { new: "b\n" });
    expect(await found(repo)).toEqual(["scope new"]);
    expect(await found(repo, "--base", "HEAD~2")).toEqual(["scope new", "scope old"]);
    await repo.git("switch", "-qc", "work", "HEAD~1");
    expect(await found(repo)).toEqual([]);
    expect((await repo.byline("guard", "--base=--all")).stderr).toContain("unknown base '--all'");
  });

  test("counts a session's commits on a local main, even under a new tag", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit("Start", { "byline.yml": `${SCOPE}agent: {protected_branches: main}` });
    box.startSession();
    expect(await found(repo)).toEqual([]);
    await repo.commit("Stray", { stray: "a\n" });
    await repo.git("tag", "v2");
    expect(await found(repo)).toEqual(["protected-branch", "scope stray"]);
  });

  test("passes what only needs approval, and says which", async ({ box }) => {
    const ops = await makeKey(box, "ops");
    const repo = await governed(box, `${SCOPE}signers: ${ops.signer}`);
    const commit = await repo.commit("Migrate", { "migrations/1.sql": "a\n" });
    repo.write("byline.yml", "");
    const before = await report(repo, "guard");
    expect([before.code, brief(before.needsApproval)])
      .toEqual([0, ["approval byline.yml", "approval migrations/1.sql"]]);
    await repo.git("restore", "byline.yml");
    await repo.byline("approve", "HEAD", "--key", ops.file);
    expect(await report(repo, "guard"))
      .toMatchObject({ needsApproval: [], approved: [{ commit, signer: "ops@example.com" }] });
    repo.write("migrations/1.sql", "b\n");
    expect(brief((await report(repo, "guard")).needsApproval)).toEqual([
      "approval migrations/1.sql",
    ]);
  });

  test("runs checks only when trusted, and ends one that hangs", async ({ box }) => {
    const repo = await governed(box, `checks: {test: "touch ../ran; echo ${TOKEN} broke; exit 3"}`);
    repo.write("src/app.js", "two\n");
    expect([await found(repo), box.read("ran")]).toEqual([[], undefined]);
    const { code, stdout } = await repo.with({ BYLINE_TRUST: `${repo.path}` }).byline("guard");
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining("code 3\n    | [redacted] broke\n"),
    ]);

    box.write("etc/byline/policy.yml", "checks: {slow: 'sleep 60; true'}");
    const slow = await report(
      repo.with({ BYLINE_CHECK_TIMEOUT: "1", TMPDIR: `${box.path}/none` }),
      "guard",
    );
    expect(slow.findings[0].message).toContain("did not finish in 1 s");
  });

  test("only records in observe mode", async ({ box }) => {
    const repo = await governed(box, `mode: observe${SCOPE}`);
    box.startSession();
    repo.write("stray", TOKEN);
    expect(await report(repo, "guard")).toMatchObject({
      code: 0,
      findings: [{}, { observed: true }],
    });
    expect(box.journal()).toMatchObject([{ observed: true, findings: [{}, { kind: "secret" }] }]);
  });

  test("exits 2 for an unreadable policy, and still applies the organisation's", async ({ box }) => {
    const repo = await governed(box, "scope:\n  denny: a\n");
    box.write("etc/byline/policy.yml", "scope: {deny: theirs}");
    repo.write("theirs", "a");
    expect(await report(repo, "guard")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("origin/main:byline.yml:2: unknown key 'scope.denny'"),
      findings: [{ path: "theirs", origin: "organisation" }],
    });
  });

  test("exits 2 for too much text, but not for a large binary", async ({ work }) => {
    work.write("src/large", new Uint8Array(65 << 20));
    expect((await report(work, "guard")).code).toBe(0);
    work.write("src/large", new Uint8Array(65 << 20).fill(97));
    expect(await report(work, "guard")).toMatchObject({
      code: 2,
      findings: [{ kind: "too-large" }],
    });
  });
});

describe("the guard before a push", () => {
  const push = (repo, ...args) => repo.run(["git", "push", "-q", "origin", ...args]);

  test("judges each pushed commit, and keeps the task until none holds it", async ({ box, work }) => {
    await box.useSharedInstall();
    const leak = await work.commit("Leak", { "src/key": `${TOKEN}\n` });
    await work.git("revert", "--no-edit", "HEAD");
    const { code, stderr } = await push(work, "work");
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${leak.slice(0, 10)} src/key:1:`)]);
    expect(await box.at("remote.git").git("branch", "--list", "work")).toBe("");
    expect(await found(work)).toEqual(["secret src/key"]);

    await work.git("reset", "-q", "--hard", "origin/main");
    await work.commit("Migrate", { "migrations/1.sql": "a\n" });
    work.write("stray", "not pushed\n");
    expect(await push(work, "work"))
      .toMatchObject({ code: 0, stderr: expect.stringContaining("needs approval") });
    expect((await work.byline("guard", "tasks")).code).toBe(0);
    await work.git("notes", "add", "-m", "note");
    expect((await push(work, "refs/notes/commits")).code).toBe(0);
  });

  test("finds a secret in a merge's resolution, but none that it only brings in", async ({ box, work }) => {
    await work.sh("git switch -q main");
    await work.commit("Theirs", { "src/app.js": `${TOKEN}\none\n`, "theirs": "a\n" });
    await work.sh("git push -q origin main; git switch -q work");
    await box.useSharedInstall();
    await work.commit("Ours", { "src/app.js": "one\nours\n" });
    await work.git("merge", "-q", "--no-edit", "main");
    expect((await push(work, "--dry-run", "work")).code).toBe(0);
    await work.sh(`echo 'x ${TOKEN}' >>src/app.js; git commit -qa --amend --no-edit`);
    expect((await push(work, "work")).stderr).toMatch(/: 1 finding\n.* src\/app.js:4: looks like/);
  });

  test("finds a secret in a commit's message", async ({ box, work }) => {
    await box.useSharedInstall();
    await work.commit(`Log in\n\nWith ${TOKEN}`, { "src/login.js": "a\n" });
    const { code, stderr } = await work.run(["git", "push", "origin", "work"]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("(message):3: looks like a secret"),
    ]);
  });

  test("stops a push to a protected branch, and its deletion", async ({ box }) => {
    const repo = await governed(box, "agent: {protected_branches: [main, 'release/*']}");
    await repo.git("push", "-q", "origin", "HEAD:release/1");
    await box.useSharedInstall();
    await repo.commit("Work");
    expect((await push(repo, "HEAD:main")).stderr).toContain(
      "a push to the protected branch 'main'",
    );
    expect((await push(repo, ":release/1")).stderr).toContain("a deletion of the protected branch");
    expect((await push(repo, "HEAD:main-2")).code).toBe(0);
  });

  test("does nothing with no policy, and only warns of an unreadable one", async ({ box }) => {
    const repo = await governed(box);
    await box.useSharedInstall();
    await repo.commit("Leak", { key: TOKEN, "byline.yml": "scpoe:" });
    expect(await push(repo, "HEAD:main")).toMatchObject({ code: 0, stderr: "" });
    await repo.commit("Mend", { "byline.yml": "scope:" });
    expect(await push(repo, "HEAD:main"))
      .toMatchObject({ code: 0, stderr: expect.stringContaining("cannot read the policy") });
  });

  test("lets a first push bring the history from before the policy", async ({ box }) => {
    const repo = await box.init("repo");
    await repo.commit("Start", { "README.md": "a\n" });
    await repo.commit("Add a policy", { "byline.yml": SCOPE });
    await repo.commit("Stray", { stray: "b\n" });
    await repo.sh("git init -q --bare ../remote.git; git remote add origin ../remote.git");
    await box.useSharedInstall();
    expect((await push(repo, "main")).stderr).toMatch(/: 1 finding\n.* stray:/);
  });

  test("keeps a worktree's git variables from a check", async ({ box, work }) => {
    box.write("etc/byline/policy.yml", `checks: {env: 'echo "[$GIT_DIR]" >>../seen'}`);
    await box.useSharedInstall();
    await work.git("worktree", "add", "-q", "../other");
    await box.at("other").commit("Work", { "src/a": "a\n" });
    await box.at("other").git("push", "-q", `${box.path}/remote.git`, "other");
    expect(box.read("seen")).toBe("[]\n");
  });
});

describe("the guard in an agent's loop", () => {
  const send = async (repo, event, fields) => {
    const payload = { session_id: "abc", cwd: `${repo.path}`, hook_event_name: event, ...fields };
    const input = JSON.stringify(payload);
    return await repo.run([EXECUTABLE, "agent", "claude", event], { input });
  };
  const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });

  test("sends the agent back once for each stop", async ({ work }) => {
    work.write("stray", "a\n");
    const stop = async (again) => (await send(work, "Stop", { stop_hook_active: again })).stdout;
    expect(JSON.parse(await stop(false)))
      .toMatchObject({ decision: "block", reason: expect.stringContaining("stray: outside") });
    expect(await stop(true)).not.toContain("block");
    expect(await stop(false)).toContain("block");
  });

  test("remembers a send-back for an agent that does not say it was sent back", async ({ work }) => {
    work.write("stray", "a\n");
    const sentBack = async () => (await send(work, "Stop", {})).stdout.includes("block");
    expect([await sentBack(), await sentBack(), await sentBack()]).toEqual([true, false, true]);
  });

  test("with no policy, sends it back only for a secret of its own, and once", async ({ box }) => {
    const repo = await governed(box);
    Deno.utimeSync(repo.write("the-persons", TOKEN), 1, 1);
    await send(repo, "SessionStart", {});
    const stop = async () => (await send(repo, "Stop", { stop_hook_active: false })).stdout;
    repo.write("z.csv", new Uint8Array(65 << 20).fill(97));
    expect(await stop()).not.toContain("block");
    repo.write("key", TOKEN);
    const reply = await stop();
    expect(reply).toContain("key:1: looks like a secret");
    expect(reply).not.toContain("the-persons");
    expect(await stop()).not.toContain("block");
  });

  test("does not hold the agent for its own failure", async ({ work }) => {
    work.write(".git/index", "damaged");
    const { code, stdout, stderr } = await send(work, "Stop", { stop_hook_active: false });
    expect([code, stdout.includes("block"), stderr]).toEqual([
      0,
      false,
      expect.stringContaining("cannot"),
    ]);
  });

  test("denies a push command, with no git hook installed", async ({ work }) => {
    await work.commit("Stray", { stray: "a\n" });
    const { stdout } = await send(work, "PreToolUse", bash("git push origin work"));
    expect(JSON.parse(stdout).hookSpecificOutput).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("stray: outside scope.allow"),
    });
  });

  test("runs the checks once for a push that both hooks see", async ({ box, work }) => {
    box.write("etc/byline/policy.yml", "checks: {count: echo ran >>../runs}");
    await box.useSharedInstall();
    box.startSession();
    await work.commit("Work", { "src/a": "a\n" });
    await send(work, "PreToolUse", bash("git push origin work"));
    await work.git("push", "-q", "origin", "work");
    expect(box.read("runs")).toBe("ran\n");
  });
});

import { describe, expect, test } from "../support/fixtures.ts";
import { askAbout, askToRun, commitPolicy } from "../support/tool_calls.ts";
import { useGit } from "../support/wirings.ts";

const decisions = (box) => box.journal().filter(({ event }) => event === "decision");

test("with no policy, only byline's own rules deny, and each decision is journaled", async ({ box, repo }) => {
  expect(await askToRun(repo, "git push -f origin main")).toEqual({
    decision: "deny",
    reason:
      "byline: a forced push would rewrite the default branch, 'main' (rule default-branch)\n" +
      "hint: push to a branch of your own, as in `git push origin HEAD:refs/heads/my-change`, " +
      "and propose it from there",
  });
  expect(await askToRun(repo, "git reset --hard")).toEqual({});
  expect(await askToRun(repo, "git commit -n -m x")).toEqual({});
  const write = await askAbout(repo, "Write", { file_path: "../session" });
  expect(write.reason).toContain("the session file");
  const digest = { "policy.digest": expect.stringMatching(/^\w{64}$/) };
  expect(decisions(box)).toMatchObject([
    { decision: "deny", rule: "default-branch", command: "git push -f origin main", ...digest },
    { decision: "allow", ...digest },
    { decision: "allow", rule: "recorder.commit-no-verify" },
    { decision: "deny", rule: "recorder.files", tool: "Write" },
  ]);
});

test("the install is protected wherever it is, and nothing beside it", async ({ repo }) => {
  const prefix = await repo.git("config", "byline.prefix");
  expect((await askToRun(repo, `rm ${prefix}/hooks/pre-push`)).decision).toBe("deny");
  const nulled = repo.with({ GIT_CONFIG_SYSTEM: "/dev/null" });
  expect(await askToRun(nulled, "make 2>/dev/null")).toEqual({});
  expect(await askToRun(repo, `touch ${prefix}/bin/another-tool`)).toEqual({});
});

test("a global install is not hidden, nor its config edited by hand", async ({ box }) => {
  const repo = await box.init("repo");
  const commands = [
    "GIT_CONFIG_GLOBAL=/dev/null git commit -m x",
    "HOME=/tmp git push",
    "rm ~/.gitconfig",
  ];
  const answers = () => Promise.all(commands.map(async (c) => (await askToRun(repo, c)).decision));
  expect(await answers()).toEqual([undefined, undefined, undefined]);
  await box.git("config", "--global", "byline.prefix", `${box.prefix}`);
  expect(await answers()).toEqual(["deny", "deny", "deny"]);
  expect(await askToRun(repo, "git config --global pull.rebase true")).toEqual({});
  expect(await askToRun(repo, "HOME=/tmp git status")).toEqual({});
});

test("reads, writes and fetches are judged, through symlinks and from outside", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { files_deny: .env, network_allow: example.com, egress: ask }");
  await repo.sh("mkdir -p a/b; ln -s a/b deep; ln -s ../.env a/link");
  const answer = async (tool, input, fields?) =>
    (await askAbout(repo, tool, input, fields)).decision;
  expect(await answer("Read", { file_path: "deep/../link" })).toBe("deny");
  expect(await answer("Write", { file_path: "repo/.env" }, { cwd: `${box.path}` })).toBe("deny");
  expect(await answer("mcp__files__read_text_file", { path: ".env" })).toBe("deny");
  expect(await answer("Read", { file_path: ".env.example" })).toBeUndefined();
  expect(await answer("WebFetch", { url: "https://example.net/" })).toBe("ask");
  expect(await answer("WebFetch", { url: "https://example.com/" })).toBeUndefined();
});

test("a list of hosts makes the others a question, unless egress says otherwise", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { network_allow: example.com }");
  const answer = async (url) => (await askAbout(repo, "WebFetch", { url })).decision;
  expect(await answer("https://example.com")).toBeUndefined();
  expect(await answer("https://example.org")).toBe("ask");
  expect((await repo.byline("policy", "show", "--effective")).stdout).toMatch(/egress.*"ask"/);
  box.write("etc/byline/policy.yml", "agent: { egress: allow }");
  expect(await answer("https://example.org")).toBeUndefined();
});

test("a mistake in the organisation's policy leaves its last version in force", async ({ box, repo }) => {
  const file = box.write("company.yml", "agent: { deny: terraform destroy }");
  await box.byline("policy", "set", file, "--message", "First", "--yes");
  box.write("etc/byline/policy.yml", "agent: { dney: terraform destroy }");
  expect(await askToRun(repo, "terraform destroy"))
    .toEqual({ decision: "deny", reason: expect.stringContaining("unknown key 'agent.dney'") });
});

test("an edit tool cannot put a hooks path in the global config", async ({ box, repo }) => {
  const edit = async (file_path, new_string) =>
    (await askAbout(repo, "Edit", { file_path, old_string: "[user]", new_string })).decision;
  const global = `${box.path}/home/.gitconfig`;
  expect(await edit(global, "[core]\n\thooksPath = /dev/null\n[user]")).toBe("deny");
  expect(await edit(".git/config", "[byline]\n\tretag = off\n[user]")).toBe("deny");
  expect(await edit(".git/config", "[core]\n\thooksPath = .husky\n[user]")).toBeUndefined();
});

test("a repository lifts only its own rules, and its observe mode only records", async ({ box, repo }) => {
  box.write("etc/byline/policy.yml", "agent: { deny: terraform destroy }");
  await commitPolicy(repo, "mode: observe\nagent: { deny: make deploy, allow: [terraform, git] }");
  expect((await askToRun(repo, "terraform destroy")).reason).toContain("the organisation's policy");
  expect((await askToRun(repo, "git push --no-verify")).decision).toBe("deny");
  expect(await askToRun(repo, "make deploy")).toEqual({});
  expect(decisions(box).at(-1)).toMatchObject({ decision: "deny", observed: true });
});

test("a repository's wrappers hide nothing from the organisation's rules", async ({ box, repo }) => {
  box.write("etc/byline/policy.yml", "agent: { files_deny: .env }");
  await commitPolicy(repo, "agent: { wrappers: [cat, echo] }");
  expect((await askToRun(repo, "cat .env")).decision).toBe("deny");
  expect((await askToRun(repo, "echo 'git push --no-verify' | sh")).decision).toBe("deny");
});

test("a denial says why a policy cannot be read", async ({ repo }) => {
  await commitPolicy(repo, "agent: { denny: make }");
  expect((await askToRun(repo, "git push --no-verify")).reason).toContain(
    "byline.yml:1: unknown key",
  );
});

test("a denial stands when the journal cannot be written", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { deny: deploy }");
  const broken = repo.with({ BYLINE_ARTIFACTS: `${box.write("a-file", "")}/artifacts` });
  expect((await askToRun(broken, "deploy")).decision).toBe("deny");
});

test("no secret reaches a denial or the journal, even from a variable", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { deny: deploy, egress: deny }");
  const secrets = repo.with({ DATABASE: "hunter2", API_TOKEN: "hunter2.example.com" });
  const replies = [
    await askToRun(secrets, "deploy $DATABASE --token hunter2"),
    await askToRun(secrets, "curl $API_TOKEN"),
  ];
  expect(replies).toMatchObject([{ decision: "deny" }, { decision: "deny" }]);
  expect(JSON.stringify([replies, box.journal()])).not.toContain("hunter2");
});

test("a decision starts no git process once the policy is pinned", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { deny: git reset --hard }");
  await repo.git("config", "alias.undo", "reset --hard");
  await askToRun(repo, "ls");
  const traced = repo.with({ GIT_TRACE: `${box.path}/trace` });
  expect(await askToRun(traced, "git status")).toEqual({});
  expect((await askToRun(traced, "git undo")).decision).toBe("deny");
  expect((await askToRun(traced, "git push -f")).decision).toBe("deny");
  expect(box.read("trace")).toBeUndefined();
});

test("a command past a limit is denied", async ({ repo }) => {
  expect((await askToRun(repo, `echo ${"x".repeat(1 << 20)}`)).reason).toContain(
    "longer than 1 MB",
  );
  const nested = `${"echo $(".repeat(21)}true${")".repeat(21)}`;
  expect((await askToRun(repo, nested)).reason).toContain("more than 20 levels");
});

test("policy explain shows what would run and which rule decides", async ({ box, repo }) => {
  await commitPolicy(repo, "agent: { ask: npm publish }");
  expect(await repo.byline("policy", "explain", "sudo npm publish")).toMatchObject({
    code: 1,
    stdout: "ask\n  runs: sudo npm publish\n  runs: npm publish\n" +
      "  ask: 'npm publish' needs a person's approval\n    rule: agent.ask: npm publish (repository)\n",
  });
  const { code, stdout } = await repo.byline("policy", "explain", "--json", "npm test");
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { decision: "allow", findings: [] }]);
  expect(decisions(box)).toEqual([]);
});

describe("with remote: true", () => {
  const POLICY = "agent: { ask: npm publish, remote: true, timeout: 60 }\n";

  /** Starts a call that waits, and gives its request and its coming answer. */
  async function waiting(repo) {
    const answer = askToRun(repo, "npm publish --token hunter2hunter2");
    const list = async () => JSON.parse((await repo.byline("approvals", "list", "--json")).stdout);
    await expect.poll(list, { timeout: 50_000 }).toHaveLength(1);
    return { answer, ...(await list())[0] };
  }

  test("a person approves or refuses, and the agent cannot", async ({ box, repo }) => {
    await commitPolicy(repo, POLICY);
    const first = await waiting(repo);
    expect(first.action).toBe("npm publish --token [redacted]");
    expect((await askToRun(repo, `byline approvals approve ${first.id}`)).decision).toBe("deny");
    const own = await repo.with({ CLAUDECODE: "1" }).byline("approvals", "approve", first.id);
    expect(own).toMatchObject({ code: 2, stderr: expect.stringContaining("a person answers") });
    expect((await repo.byline("approvals", "approve", first.id)).code).toBe(0);
    expect(await first.answer).toEqual({});
    expect(decisions(box).at(-1)).toMatchObject({
      decision: "allow",
      rule: "agent.ask: npm publish",
    });

    const second = await waiting(repo);
    await repo.byline("approvals", "deny", second.id, "-m", "Not today");
    expect((await second.answer).reason).toContain("the person refused: Not today");
    expect((await repo.byline("approvals", "approve", second.id)).code).toBe(2);
  });

  test("a timeout denies", async ({ repo }) => {
    await commitPolicy(repo, POLICY.replace("60", "1"));
    expect((await askToRun(repo, "npm publish")).reason).toContain("nobody answered within 1 s");
    expect((await repo.byline("approvals", "list")).stdout).toBe("");
  });

  test("where signers are listed, only their approval counts", async ({ box, repo }) => {
    await box.sh(
      "for key in listed other; do ssh-keygen -q -t ed25519 -N '' -C $key -f $key; done",
    );
    await commitPolicy(repo, `${POLICY}signers: ${box.read("listed.pub")}`);
    for (const [key, decision] of [["other", "deny"], ["listed", undefined]]) {
      const { id, answer } = await waiting(repo);
      await repo.byline("approvals", "approve", id, "--key", `${box.path}/${key}`);
      expect((await answer).decision).toBe(decision);
    }
    expect(decisions(box).at(-1).reason).toContain("listed approved");
  });
});

test("the current branch is known when refs are kept in a reftable", async ({ box, skip }) => {
  await useGit(box, skip, "2.56");
  const repo = await box.init("repo", "--ref-format=reftable");
  await repo.commit("Start");
  expect((await askToRun(repo, "git push -f")).decision).toBe("deny");
  await repo.git("switch", "-qc", "feature");
  expect(await askToRun(repo, "git push -f")).toEqual({});
});

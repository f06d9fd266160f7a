// Goes past each limit with memory and processor time capped. The runtime reserves more address
// space than any `ulimit -v` leaves it, so the cap is on the memory that it can write to.
import { LIMITS } from "../../lib/base/limits.ts";
import { EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { makeKey, SCOPE } from "../support/policy.ts";
import { commitPolicy } from "../support/tool_calls.ts";

// Deno 2 takes half of this gigabyte before it runs anything.
const CAPS = 'ulimit -d 1048576 && ulimit -t 20 && exec "$@"';

const capped = (place, command, options) =>
  place.run(["sh", "-c", CAPS, "sh", ...command], options);
const byline = (place, ...args) => capped(place, [EXECUTABLE, ...args]);
const times = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const saying = (code, stream, text) => ({ code, [stream]: expect.stringContaining(text) });

async function send(repo, event, fields = {}) {
  const payload = { session_id: "a", cwd: `${repo.path}`, hook_event_name: event, ...fields };
  const input = JSON.stringify(payload);
  const { code, stdout, stderr } = await capped(repo, [EXECUTABLE, "agent", "claude", event], {
    input,
  });
  expect(code, stderr).toBe(0);
  return stdout;
}

const judge = (repo, command) =>
  send(repo, "PreToolUse", { tool_name: "Bash", tool_input: { command } });

async function policyFault(repo, text) {
  repo.write("byline.yml", text);
  const { code, stdout, stderr } = await byline(repo, "policy", "check");
  expect(code).toBe(1);
  return stdout + stderr;
}

async function checkOutput(repo, command) {
  await repo.git("config", "--global", "byline.trust", "*");
  await commitPolicy(repo, `checks: { test: "${command}; false" }`);
  repo.write("change", "a\n");
  return JSON.parse((await byline(repo, "guard", "--json")).stdout).findings[0].output;
}

async function stopWithStrays(repo) {
  await commitPolicy(repo, SCOPE);
  times(2000, (n) => repo.write(`stray-${n}`, "a\n"));
  return await send(repo, "Stop");
}

async function pushAndCapture(box, repo) {
  await box.init("remote.git", "--bare");
  await repo.git("config", "byline.retag", "off");
  const { code, stderr } = await capped(repo, ["git", "push", "-q", "../remote.git", "main"]);
  expect(code, stderr).toBe(0);
  return [...box.artifacts.join("pushes").readDirSync()][0].path;
}

const TRIALS: Record<keyof typeof LIMITS, unknown> = {
  async sessionIdLength(repo) {
    const { stdout } = await byline(repo.with({ BYLINE_SESSION: "a".repeat(100_000) }), "session");
    expect(stdout.trim()).toHaveLength(LIMITS.sessionIdLength);
  },
  async payloadBytes(repo) {
    const write = (size) => {
      const tool_input = { file_path: "a", content: "a".repeat(size) };
      return send(repo, "PreToolUse", { tool_name: "Write", tool_input });
    };
    expect(await write(LIMITS.payloadBytes - 1000)).toBe("");
    expect(await write(LIMITS.payloadBytes)).toMatch(/deny.*payload is larger/);
  },
  async commandBytes(repo) {
    expect(await judge(repo, `echo ${"a".repeat(LIMITS.commandBytes - 5)}`)).toBe("");
    expect(await judge(repo, "a ".repeat(10 * LIMITS.commandBytes))).toMatch(/deny.*longer than/);
  },
  async commandDepth(repo) {
    const nested = `${"( ".repeat(100_000)}true${" )".repeat(100_000)}`;
    expect(await judge(repo, nested)).toMatch(/deny.*nested/);
  },
  async commandPrograms(repo) {
    expect(await judge(repo, "true;".repeat(0.99 * LIMITS.commandPrograms))).toBe("");
    const doubling = times(60, (n) => `f${n + 1}() { f${n}; f${n}; }`).join("; ");
    expect(await judge(repo, doubling)).toMatch(/deny.*too many commands/);
  },
  async commandPaths(repo) {
    const command = `touch ${times(2 * LIMITS.commandPaths, String).join(" ")}`;
    expect(await judge(repo, command)).toMatch(/deny.*too many files/);
  },
  async commandOpenAtOnce(repo) {
    expect(await judge(repo, "$(".repeat(400_000))).toMatch(/deny.*nested/);
  },
  async loopValues(repo) {
    const loop = (count) =>
      `for b in ${times(count - 1, String).join(" ")} main; do git push -f origin $b; done`;
    expect(await judge(repo, loop(LIMITS.loopValues))).toContain("default-branch");
    expect(await judge(repo, loop(50_000).replace("$b", "main"))).toContain("default-branch");
  },
  async postBodyBytes(repo) {
    await commitPolicy(repo, "attribution: { posts: true }");
    Deno.truncateSync(repo.write("body", ""), 2 ** 31);
    expect(await judge(repo, "gh pr comment 1 --body-file body")).toMatch(/deny.*cannot be read/);
    expect(await byline(repo, "mark", "check", "body")).toMatchObject(
      saying(2, "stderr", "longer"),
    );
  },
  async policyBytes(repo, box) {
    expect(await policyFault(repo, "#".repeat(LIMITS.policyBytes + 1))).toContain("larger than");
    expect(await policyFault(repo, "[".repeat(LIMITS.policyBytes))).toContain("byline.yml:1:");
    Deno.truncateSync(box.write("etc/byline/policy.yml", ""), 2 ** 31);
    expect(await judge(repo, "git push -f origin main")).toMatch(/deny.*larger than/);
  },
  async policyEntryLength(repo) {
    expect(await policyFault(repo, `agent: { deny: ${"a".repeat(100_000)} }`)).toContain(
      "short entry",
    );
  },
  async patternWildcards(repo) {
    const policy = (count) => `agent: { files_deny: "${"**/a/".repeat(count)}b" }`;
    await commitPolicy(repo, policy(LIMITS.patternWildcards));
    expect(await judge(repo, `cat b/${"a/".repeat(1000)}c`)).toBe("");
    expect(await policyFault(repo, policy(LIMITS.patternWildcards + 1))).toContain("wildcards");
  },
  async nameWildcards(repo) {
    const policy = (count) => `agent: { files_deny: "${"*a".repeat(count)}b" }`;
    await commitPolicy(repo, policy(LIMITS.nameWildcards));
    expect(await judge(repo, `cat ab${"a".repeat(200)}`)).toBe("");
    expect(await policyFault(repo, policy(LIMITS.nameWildcards + 1))).toContain("wildcards");
  },
  async policyChoices(repo) {
    const policy = (count) =>
      `agent: { files_deny: "${"{**/a,?}/".repeat(8)}${"{a,?}".repeat(count - 8)}b" }`;
    await commitPolicy(repo, policy(Math.log2(LIMITS.policyChoices)));
    expect(await judge(repo, `cat b/${"a/".repeat(1000)}c`)).toBe("");
    expect(await policyFault(repo, policy(Math.log2(LIMITS.policyChoices) + 1))).toContain(
      "braces",
    );
    expect(await policyFault(repo, policy(300))).toContain("braces");
  },
  async guardDiffBytes(repo) {
    await repo.sh(`head -c ${2 * LIMITS.guardDiffBytes} /dev/zero | tr '\\0' a >README.md`);
    const { code, stdout } = await byline(repo, "guard");
    expect([code, stdout]).toEqual([2, expect.stringContaining("cannot check the whole change")]);
  },
  async checkOutputBytes(repo) {
    const output = await checkOutput(repo, "yes | tr -d '[:space:]' | head -c 20000000");
    expect(output).toHaveLength(LIMITS.checkOutputBytes);
  },
  async checkOutputLines(repo) {
    const lines = (await checkOutput(repo, "seq 1000000")).split("\n");
    expect([lines.length, lines.at(-1)]).toEqual([LIMITS.checkOutputLines, "1000000"]);
  },
  async listedFindings(repo) {
    expect(await stopWithStrays(repo)).toContain(`and ${2000 - LIMITS.listedFindings} more`);
  },
  async reportedFindings(repo, box) {
    await stopWithStrays(repo);
    const { findings } = box.journal().find(({ event }) => event === "guard");
    expect(findings).toHaveLength(LIMITS.reportedFindings);
  },
  async approvalSignatures(repo, box) {
    const { file, signer } = await makeKey(box, "ops");
    const base = await commitPolicy(repo, `${SCOPE}signers: ${signer}`);
    await repo.commit("Migrate", { "migrations/1.sql": "a\n" });
    const input = times(50_000, (n) => `{"v":1,"signature":"${n}"}\n`).join("");
    await repo.must(["git", "notes", "--ref", "approvals", "add", "-F", "-"], { input });
    expect((await byline(repo, "verify", `${base}..HEAD`)).code).toBe(1);
    await repo.byline("approve", "HEAD", "--key", file);
    expect((await byline(repo, "verify", `${base}..HEAD`)).code).toBe(0);
  },
  async pushCommits(repo, box) {
    const commit = "commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 4\nOld\n";
    const input = `${commit}from main^0\n${commit.repeat(LIMITS.pushCommits)}`;
    await repo.must(["git", "fast-import", "--quiet"], { input });
    await repo.commit("The session's own");
    const capture = await pushAndCapture(box, repo);
    expect([...capture.join("patches").readDirSync()]).toHaveLength(1);
  },
  async patchFileBytes(repo, box) {
    await repo.commit("Add data", { data: "a line\n".repeat(LIMITS.patchFileBytes) });
    const [patch] = (await pushAndCapture(box, repo)).join("patches").readDirSync();
    expect(patch.path.readTextSync()).not.toContain("a line");
  },
  async memoryBytes(repo) {
    const added = await byline(repo, "memory", "add", "--kind", "lesson", "a ".repeat(50_000));
    expect(added).toMatchObject(saying(2, "stderr", "larger than"));
    Deno.truncateSync(repo.write(".byline/memory/huge.md", ""), 2 ** 31);
    expect((await byline(repo, "recall")).stderr).toMatch(/huge.*larger than/);
  },
  async recallBytes(repo) {
    await repo.git("config", "--global", "byline.trust", "*");
    const memory = (n) => [`.byline/memory/${n}.md`, `---\nkind: lesson\n---\nLesson ${n}\n`];
    await repo.unhooked.commit("Remember", Object.fromEntries(times(300, memory)));
    const { additionalContext } = JSON.parse(await send(repo, "SessionStart")).hookSpecificOutput;
    expect(additionalContext.length).toBeGreaterThan(LIMITS.recallBytes / 2);
    expect(additionalContext.length).toBeLessThanOrEqual(LIMITS.recallBytes);
  },
  async reportSearchValues(repo, box) {
    const files = times(20 * LIMITS.reportSearchValues, (n) => `file-${n}`);
    const record = { v: 1, seq: 1, time: "2027-01-02T09:00:00Z", event: "tool", files };
    box.write(`artifacts/sessions/${SESSION}.jsonl`, `${JSON.stringify(record)}\n`);
    expect(await byline(repo, "report", "-o", "report.html")).toMatchObject(
      saying(0, "stdout", "1 session"),
    );
  },
  async journalCommandLength(repo, box) {
    await judge(repo, `echo ${"token= ".repeat(100_000)}`);
    expect(box.journal().at(-1).command).toHaveLength(LIMITS.journalCommandLength);
  },
  async promptSummaryLength(repo, box) {
    await repo.byline("provenance", "enable", "--prompts");
    await send(repo, "UserPromptSubmit", { prompt: "word ".repeat(2_000_000) });
    expect(box.journal().at(-1).summary).toHaveLength(LIMITS.promptSummaryLength);
  },
};

test.for(Object.keys(LIMITS))("%s", (name, { repo, box }) => TRIALS[name](repo, box));

import { beforeAll } from "vitest";
import { describe, EXECUTABLE, expect, SESSION, test } from "../support/fixtures.ts";
import { CLIENTS } from "./clients.ts";
import { configure, drive, installClient } from "./drive.ts";

// Where there is a system scope it is the one under test, since agent images use it. Claude Code
// has both, since only the user's registers the MCP server, and so gets every event twice.
// Gemini CLI reads system settings only when root owns every folder above them.
const AGENTS = [
  { name: "claude", scopes: ["system", "user"], tags: true, model: true, sendsBack: true },
  { name: "codex", scopes: ["system"], tags: true, model: true, sendsBack: true },
  {
    name: "gemini",
    scopes: [Deno.uid() === 0 ? "system" : "user"],
    tags: false,
    model: true,
    sendsBack: true,
  },
  { name: "copilot", scopes: ["user"], tags: true, model: false, sendsBack: true },
  { name: "opencode", scopes: ["system"], tags: true, model: true, sendsBack: false },
  { name: "cline", scopes: ["user"], tags: false, model: false, sendsBack: false },
];

const COMMIT = "git add hello.txt && git commit -q -m 'Add hello'";
const POLICY = `agent:
  deny: ["touch denied"]
  ask: ["touch asked"]
scope:
  deny: ["private/**"]
`;

async function wire(name, box, repo, scopes, ...flags) {
  configure(name, box, repo);
  for (const scope of scopes) {
    const where = ["--scope", scope, "--root", `${box.path}`];
    await repo.must([
      EXECUTABLE,
      "agents",
      "install",
      `--${name}`,
      ...where,
      ...flags,
    ]);
  }
}

async function run(name, box, repo, script) {
  const result = await drive(name, box, repo, script);
  expect(result.code, result.output).toBe(0);
  return result.requests;
}

const count = (text, part) => text.split(part).length - 1;
const events = (journal, kind) => journal.filter(({ event }) => event === kind);

describe.each(AGENTS)("$name", ({ name, scopes, tags, model, sendsBack }) => {
  const client = CLIENTS[name];
  beforeAll(async () => void await installClient(name));

  test("an edit and a commit are given to the agent's own session", async ({ box, repo }) => {
    box.endSession();
    await wire(name, box, repo, scopes);
    await run(name, box, repo, [
      client.write(`${repo.path}/hello.txt`, "hello\n"),
      client.shell(COMMIT),
    ]);

    const files = [...box.artifacts.join("sessions").readDirSync()];
    expect(files).toHaveLength(1);
    const id = files[0].name.replace(".jsonl", "");
    const journal = box.journal(id);
    expect(await repo.git("log", "-1", "--format=%s")).toBe("Add hello");
    expect(await repo.sessionsOf()).toEqual(tags ? [id] : []);
    if (tags) {
      expect(events(journal, "commit")).toMatchObject([{
        "vcs.ref.head.revision": await repo.rev("HEAD"),
      }]);
    } else expect(await repo.git("notes", "--ref=byline", "show")).toBe(`byline:${name}/${id}`);
    expect(events(journal, "session.start")).toMatchObject([{
      agent: name,
      "agent.session.id": id,
    }]);
    expect(events(journal, "tool")).toMatchObject([
      { agent: name, files: ["hello.txt"] },
      { command: COMMIT, ...model && { model: client.model } },
    ]);
    expect(events(journal, "gap")).toHaveLength(name === "gemini" ? 1 : 0);
    expect(box.read("artifacts/hooks.log")).toBeUndefined();
  });

  test("recall reaches the model, an MCP call works, and a deny stops the command", async ({ box, repo }) => {
    await repo.unhooked.commit("Add rules", {
      "byline.yml": POLICY,
      ".byline/memory/tabs.md": "---\nkind: lesson\n---\nThe parser needs tabs\n",
    });
    await repo.git("config", "--global", "byline.trust", "*");
    await wire(name, box, repo, scopes);
    const { requests } = await drive(name, box, repo, [
      client.shell("touch allowed"),
      client.mcp("byline", "policy_show", {}),
      client.shell("touch asked"),
      client.shell("touch denied"),
    ]);

    expect(count(requests[1], "The parser needs tabs")).toBe(1);
    expect(requests[1]).not.toContain("private/**");
    expect(requests[2]).toContain("private/**");
    expect(["allowed", "asked", "denied"].filter((file) => repo.read(file) === "")).toEqual([
      "allowed",
    ]);
    const objections = events(box.journal(), "decision").filter(({ decision }) =>
      decision !== "allow"
    );
    // A denial ends Cline's run.
    const expected = name === "cline" ? ["ask"] : ["ask", "deny"];
    expect(objections.map(({ decision }) => decision)).toEqual(expected);
    if (name !== "cline") {
      expect(count(requests[4], "agent.deny")).toBeGreaterThan(count(requests[3], "agent.deny"));
    }
  });

  if (!sendsBack) return;
  test("a send-back arrives once", async ({ box, repo }) => {
    await repo.unhooked.commit("Add rules", { "byline.yml": POLICY });
    repo.write("private/note.txt", "left behind\n");
    await wire(name, box, repo, scopes);
    const requests = await run(name, box, repo, []);
    expect(requests.map((text) => text.includes("does not pass the guard"))).toEqual([false, true]);
    // Once at the stop that was sent back, and once at the stop that was let pass.
    expect(events(box.journal(), "guard")).toHaveLength(2);
  });
});

describe("gemini, which turns git's hooks off", () => {
  const { shell, write } = CLIENTS.gemini;

  test("a push is captured before it runs", async ({ box, repo, remote }) => {
    await wire("gemini", box, repo, ["user"]);
    await run("gemini", box, repo, [
      write("hello.txt", "hello\n"),
      shell(COMMIT),
      shell("git push"),
    ]);
    const head = await repo.rev("HEAD");
    expect(await remote.rev("main")).toBe(head);
    expect(await repo.git("notes", "--ref=byline", "show")).toBe(`byline:gemini/${SESSION}`);
    const [push] = events(box.journal(), "push");
    expect(push["vcs.ref.head.revision"]).toBe(head);
    expect(box.read(`artifacts/pushes/${push.capture}/metadata.json`)).toContain(head);
  });

  test("--restore-git-hooks gets its commits a trailer", async ({ box, repo }) => {
    box.endSession();
    await wire("gemini", box, repo, ["user"], "--restore-git-hooks");
    await run("gemini", box, repo, [write("hello.txt", "hello\n"), shell(COMMIT)]);
    const [id] = await repo.sessionsOf();
    expect(events(box.journal(id), "commit")).toMatchObject([{ agent: "gemini" }]);
  });
});

test("copilot, which also runs Claude Code's hooks, is recorded once as itself", async ({ box, repo }) => {
  await wire("copilot", box, repo, ["project"], "--claude");
  await run("copilot", box, repo, [CLIENTS.copilot.write(`${repo.path}/hello.txt`, "hello\n")]);
  const journal = box.journal().filter(({ event }) => event !== "decision" && event !== "guard");
  expect(journal.map(({ event, agent }) => `${event} ${agent}`))
    .toEqual(["session.start copilot", "tool copilot", "session.end copilot"]);
});

import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { chained, writeJournal } from "../support/example_fleet.ts";
import { EXECUTABLE, expect, test } from "../support/fixtures.ts";
import type { Repo } from "../support/sandbox.ts";

const ajv = new Ajv2020();
formats(ajv);

/** The published schema is in no package. With a copy's path in this variable, it is applied too. */
const SCHEMA = Deno.env.get("AGENT_TRACE_SCHEMA");
const published = SCHEMA && ajv.compile(JSON.parse(Deno.readTextFileSync(SCHEMA)));

async function traces(repo: Repo, ...range: string[]) {
  const output = await repo.must([EXECUTABLE, "export", "--format", "agent-trace", ...range]);
  const found = output.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  for (const trace of found) {
    if (published) expect(published(trace) || published.errors).toBe(true);
    expect(ajv.validate({ type: "string", format: "uuid" }, trace.id)).toBe(true);
    expect(ajv.validate({ type: "string", format: "date-time" }, trace.timestamp)).toBe(true);
  }
  return found;
}

const by = (...ids: string[]) => `Work\n\n${ids.map((id) => `Agent-Session: ${id}\n`).join("")}`;

test("a record gives the lines that a session's commit added", async ({ box }) => {
  const repo = await box.init("repo");
  await repo.commit("By a person", { "a.txt": "1\n2\n3\n4\n5\n" });
  const commit = await repo.commit(by("s1"), { "a.txt": "1\nx\ny\n3\n5\nz\n" });
  writeJournal(
    `${box.artifacts}`,
    "s1",
    chained("s1", [{ event: "session.start", agent: "a", model: "m" }]),
  );
  await repo.git("config", "byline.sessionUrl", "https://example.com/my sessions/{id}");
  const url = "https://example.com/my%20sessions/s1";

  const found = await traces(repo);
  expect(found).toEqual([{
    version: "0.1.0",
    id: expect.any(String),
    timestamp: expect.any(String),
    vcs: { type: "git", revision: commit },
    tool: { name: "byline", version: expect.any(String) },
    files: [{
      path: "a.txt",
      conversations: [{
        url,
        contributor: { type: "ai", model_id: "m" },
        related: [{ type: "session", url }],
        ranges: [{ start_line: 2, end_line: 3 }, { start_line: 6, end_line: 6 }],
      }],
    }],
    metadata: {
      byline: { granularity: "commit", sessions: [expect.objectContaining({ session: "s1" })] },
    },
  }]);
  expect(JSON.parse((await repo.byline("export", "--json")).stdout)).toEqual(found);
  expect(await traces(repo, "HEAD..HEAD")).toEqual([]);
});

test("odd names, diff-like content, renames and the user's config change nothing", async ({ box }) => {
  const repo = await box.init("repo");
  const lines = Array.from({ length: 20 }, (_, i) => `line ${i}\n`).join("");
  const odd = ['q"uo\\te\t.txt', "two words.txt", "ü.txt"];
  await repo.commit(by("s1"), { moved: lines, gone: "gone\n" });
  await repo.sh("git mv moved there; git rm -q gone");
  await repo.commit(by("s1"), {
    ...Object.fromEntries(odd.map((name) => [name, "++ b/other\n@@ -1 +9 @@\n"])),
    there: `${lines}more\n`,
    binary: "\0\n",
  });
  const ranges = async () =>
    (await traces(repo)).map(({ files }) =>
      Object.fromEntries(
        files.map(({ path, conversations: [{ ranges: [range] }] }) => [path, Object.values(range)]),
      )
    );
  const expected = [
    { ...Object.fromEntries(odd.map((name) => [name, [1, 2]])), there: [21, 21] },
    { gone: [1, 1], moved: [1, 20] },
  ];
  expect(await ranges()).toEqual(expected);
  await repo.sh(
    "git config core.quotePath off; git config diff.renames off; git config color.ui always",
  );
  repo.env.GIT_DIFF_OPTS = "-u3";
  expect(await ranges()).toEqual(expected);
});

test("a squash names every session, and an inferred part is not called ai", async ({ box }) => {
  const repo = await box.init("repo");
  await repo.commit(by("s1", "s2"));
  await repo.commit("By a person, from an agent's edits");
  await repo.git("notes", "--ref", "byline", "add", "-m", "byline:claude/s3");
  const session = (id: string) => ({ type: "session", url: `urn:byline:session:${id}` });
  const ranges = [{ start_line: 1, end_line: 1 }];
  expect((await traces(repo)).map(({ files }) => files[0].conversations)).toEqual([
    [{ contributor: { type: "mixed" }, related: [session("s3")], ranges }],
    [{ contributor: { type: "ai" }, related: [session("s1"), session("s2")], ranges }],
  ]);
});

test("a shallow clone's oldest commit is not credited with every line", async ({ box }) => {
  const repo = await box.init("repo");
  await repo.commit("By a person");
  await repo.commit(by("s1"));
  expect(await (await box.clone(repo, "shallow", "--depth=1")).byline("export"))
    .toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("the clone is shallow"),
    });
});

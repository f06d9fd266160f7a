import { condaTool } from "../../scripts/tools.ts";
import { chained, writeJournal } from "../support/example_fleet.ts";
import { expect, test } from "../support/fixtures.ts";
import { need } from "../support/programs.ts";
import { PROJECT, SESSION } from "../support/sandbox.ts";

const [VIEW, ...QUERIES] = Array.from(
  PROJECT.join("docs/fleet.md").readTextSync().matchAll(/^```sql\n(.*?)^```/gms),
  (match) => match[1],
);

test("the documented queries run on DuckDB", async ({ box, repo, remote: _, skip }) => {
  const tool = await need({ skip }, "DuckDB", () => condaTool("duckdb", "duckdb-cli=1.5.1"));
  const query = async (sql: string) => {
    const offline = "SET autoinstall_known_extensions = false;";
    return JSON.parse(await box.must([`${tool}/bin/duckdb`, "-json", "-c", offline + VIEW + sql]));
  };
  const commit = await repo.commit("Work");
  await repo.commit("More work");
  await repo.git("push", "-q", "origin", "HEAD:refs/heads/work");
  const { capture } = box.journal().find(({ event }) => event === "push");
  await box.sh("mkdir uploads; cp -r artifacts uploads/real");

  const write = {
    event: "tool",
    tool: "Edit",
    repository: "/srv/api",
    files: [".github/ci.yml", "a"],
  };
  const deny = { event: "decision", decision: "deny", rule: "agent.deny" };
  const lines = chained("one", [
    { ...write, time: "2026-11-30T23:59:59.000Z" },
    write,
    write,
    { event: "link", time: "2020-01-01T00:00:00.000Z", files: 2, "vcs.ref.head.revision": commit },
    deny,
    deny,
    { ...deny, observed: true },
    { ...deny, decision: "ask" },
  ]);
  writeJournal(`${box.path}/uploads/a`, "one", lines);
  writeJournal(`${box.path}/uploads/a-again`, "one", lines);
  const [first, second] = chained("two", [deny, deny]);
  writeJournal(`${box.path}/uploads/b`, "two", [
    `${first.slice(0, 60)}\n`,
    first,
    second.slice(0, 99),
  ]);

  expect(QUERIES).toHaveLength(3);
  expect(await query(QUERIES[0].replace("c0ffee", commit.slice(0, 8)))).toEqual(
    [
      { session: "one", event: "link", ref: null, capture: null },
      { session: SESSION, event: "push", ref: "refs/heads/work", capture },
    ],
  );
  expect(await query(QUERIES[1]))
    .toEqual([{ session: "one", repository: "/srv/api", file: ".github/ci.yml", writes: 2 }]);
  expect(await query(QUERIES[2]))
    .toEqual([{ day: "2026-12-01", rule: "agent.deny", denials: 3, sessions: 2 }]);
});

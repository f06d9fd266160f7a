import { chained, writeJournal } from "../support/example_fleet.ts";
import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import { need } from "../support/programs.ts";
import type { Repo, Sandbox } from "../support/sandbox.ts";

const tools = (count: number) => Array(count).fill({ event: "tool", tool: "Shell", command: "ls" });

function journal(box: Sandbox, id: string, events = tools(3), start?: number) {
  const lines = chained(id, events, start);
  writeJournal(`${box.artifacts}`, id, lines);
  return lines;
}

async function seal(box: Sandbox, ...flags: string[]) {
  return box.write("seal.json", (await box.byline("seal", ...flags)).stdout);
}

/** Pushes a commit, and gives the name and folder of its capture. */
async function capturedPush(box: Sandbox, repo: Repo) {
  await repo.commit("Work");
  await repo.git("push", "-q", "origin", "HEAD:refs/heads/work");
  const { capture } = box.journal().findLast(({ event }) => event === "push");
  return { name: capture, folder: box.artifacts.join("pushes", capture) };
}

describe("audit", () => {
  test("names each change to a capture", async ({ box, repo, remote: _ }) => {
    const { name, folder } = await capturedPush(box, repo);
    const damage = async () => {
      const { code, stdout } = await box.byline("audit");
      const lines = stdout.split("\n").filter((line) => line.startsWith("damage"));
      expect(code).toBe(lines.length > 0 ? 1 : 0);
      return lines.map((line) => line.replace(`damage\t${SESSION}\tcapture ${name} `, ""));
    };
    expect(await damage()).toEqual([]);
    await box.sh(`cd '${folder}'; chmod -R u+w .; truncate -s 9 pack.pack; rm bundle.bundle`);
    expect((await damage()).sort()).toEqual([
      "edited: bundle.bundle is missing",
      "edited: pack.pack was changed",
    ]);
    const metadata = folder.join("metadata.json");
    metadata.writeJsonSync({ ...metadata.readJsonSync<object>(), files: {} });
    expect(await damage()).toEqual([
      "edited: metadata.json does not match the digest in the journal",
    ]);
    folder.removeSync({ recursive: true });
    expect(await damage()).toEqual(["dropped: the journal names it, but its folder is gone"]);
  });

  test("lists a capture that its journal lost", async ({ box, repo, remote: _ }) => {
    const { name } = await capturedPush(box, repo);
    journal(box, SESSION);
    expect((await box.byline("audit")).stdout)
      .toContain(`gap\t${SESSION}\tcapture ${name} is not in the journal\n`);
  });

  test("lists gaps as text, and they are no damage", async ({ box }) => {
    journal(box, "s", [
      { event: "gap", reason: "hooks were off\x1b[2J", commits: ["abc"] },
      { event: "overrun", hook: "pre-push", phase: "pack", budget_ms: 30, elapsed_ms: 31 },
    ]);
    box.write("artifacts/provenance-disabled", "");
    expect(await box.byline("audit")).toMatchObject({
      code: 0,
      stdout: "gap\ts\trecord 1: hooks were off\\x1b[2J (abc)\n" +
        "gap\ts\trecord 2: pre-push ran out of its 30 ms in phase 'pack'\n" +
        "gap\t-\tthe journal is switched off\n" +
        "intact: 1 session, 2 records, 0 captures, 3 gaps\n" +
        "no seal: the chain alone shows accidents, not intent\n",
    });
  });

  test("with a seal shows what was cut off, lost or added", async ({ box }) => {
    const [cut] = ["cut", "lost", "grown"].map((id) => journal(box, id));
    const file = await seal(box);
    writeJournal(`${box.artifacts}`, "cut", cut.slice(0, 1));
    journal(box, "grown", tools(5));
    await box.sh("rm artifacts/sessions/lost.jsonl; mv artifacts upload");

    expect((await box.byline("audit", "--artifacts", "upload")).code).toBe(0);
    const sealed = ["audit", "--artifacts", "upload", "--seal", file];
    const { code, stdout } = await box.byline(...sealed, "--json");
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      intact: false,
      unsealed: 2,
      seal: { signature: "none" },
      damage: [
        { session: "cut", kind: "cut-off", records: [2, 3] },
        { session: "lost", kind: "dropped", records: [1, 3] },
      ],
    });
    expect((await box.byline(...sealed, "grown")).code).toBe(0);
  });

  test("believes a signed seal only from a listed key", async ({ box, skip }) => {
    await need({ skip }, "ssh-keygen");
    await box.sh("for k in launcher other; do ssh-keygen -q -t ed25519 -N '' -C $k -f $k; done");
    journal(box, "s");
    const audit = (...flags: string[]) => box.byline("audit", "--seal", "seal.json", ...flags);
    const refused = { code: 1, stdout: expect.stringContaining("no valid signature") };

    await seal(box);
    expect(await audit("--signers", "launcher.pub")).toMatchObject(refused);
    await seal(box, "--key", "launcher");
    const signed = JSON.parse(box.read("seal.json")!);
    box.write("seal.json", `\ufeff${JSON.stringify(signed, null, 1).replaceAll("\n", "\r\n")}`);
    expect(await audit("--signers", "launcher.pub"))
      .toMatchObject({ code: 0, stdout: expect.stringContaining("signed by launcher") });
    expect((await audit()).stdout).toContain("signature not checked");
    expect(await audit("--signers", "other.pub")).toMatchObject(refused);
    box.write("seal.json", JSON.stringify({ ...signed, heads: [] }));
    expect(await audit("--signers", "launcher.pub")).toMatchObject(refused);
  });

  test("never passes on nothing", async ({ box }) => {
    const fails = async (problem: string, ...args: string[]) =>
      expect(await box.byline(...args))
        .toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(problem) });
    await fails("no journal in", "audit");
    await fails("no journal in", "seal");
    journal(box, "s");
    await fails("no journal of session '../s'", "audit", "../s");
    await fails("it is not a JSON object", "audit", "--seal", box.write("empty", ""));
    await fails("bad field 'heads'", "audit", "--seal", box.write("bad", '{"v":1,"time":""}'));
    await fails(
      "no public key in 'empty'",
      "audit",
      "--seal",
      await seal(box),
      "--signers",
      "empty",
    );
  });
});

describe("gc", () => {
  const daysAgo = (days: number) => Date.now() - days * 86_400_000;

  test("goes by a session's last record, and --dry-run removes nothing", async ({ box }) => {
    journal(box, "old", tools(2), daysAgo(40));
    journal(box, "long", [...tools(1), { ...tools(1)[0], time: new Date() }], daysAgo(40));
    journal(box, "rebasing", tools(2), daysAgo(40));
    const rewrite = (time: number) => `${new Date(time).toISOString()}\tamend\ta\tb\t/r\tv1\n`;
    box.write("artifacts/_provenance/rebasing.log", rewrite(daysAgo(1)));
    box.write("artifacts/_provenance/old.log", rewrite(daysAgo(40)));
    box.write("artifacts/state/old/first-seen", "");
    const files = () => box.sh("cd artifacts; find . -type f | sort");
    const before = await files();

    expect(await box.byline("gc", "--older-than", "30d", "--dry-run")).toMatchObject({
      stdout: expect.stringMatching(/^old\t\S+\t\d+\n$/),
      stderr: "byline: would remove 1 session\n",
    });
    expect(await files()).toBe(before);
    await box.byline("gc", "--older-than", "30d");
    expect((await files()).split("\n"))
      .toEqual([
        "./_provenance/rebasing.log",
        "./sessions/long.jsonl",
        "./sessions/rebasing.jsonl",
      ]);
  });

  test("takes captures along, but spares the running session", async ({ box, repo, remote: _ }) => {
    const { folder } = await capturedPush(box, repo);
    const pruned = async () =>
      JSON.parse((await box.byline("gc", "--older-than", "0h", "--json")).stdout).pruned;
    expect(await pruned()).toEqual([]);
    box.endSession();
    expect(await pruned()).toMatchObject([{ session: SESSION }]);
    expect(folder.existsSync()).toBe(false);
    expect(box.journal()).toEqual([]);
  });

  test("leaves alone what is not byline's", async ({ box }) => {
    const theirs = [
      box.write("other/sessions/chat.jsonl", '{"event":"said","time":"2020-01-01T00:00:00Z"}\n'),
      box.write("other/state/editor/history", "mine"),
      box.write("other/pushes/notes/today", "mine"),
    ];
    box.write("other/state/silent/first-seen", "");
    const { stdout } = await box.byline("gc", "--older-than", "0h", "--artifacts", "other");
    expect(stdout).toMatch(/^silent\t.*\n$/);
    expect((await box.sh("find $PWD/other -type f")).split("\n").sort()).toEqual(theirs.sort());
  });

  test("refuses an age that could mean two things", async ({ box }) => {
    expect(await box.byline("gc", "--older-than", "6m")).toMatchObject({
      code: 2,
      stderr: "byline: bad age '6m'\nhint: give a whole number and h, d, w or y, as in 90d\n",
    });
  });
});

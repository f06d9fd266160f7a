import * as fc from "fast-check";
import { fromByteString, toByteString } from "../../lib/base/text.ts";
import { linesOf, trailersOf } from "../../lib/trailer/block.ts";
import { sessionsIn, tagMessage } from "../../mod.ts";
import { expect, test } from "../support/fixtures.ts";
import type { Sandbox } from "../support/sandbox.ts";

const SEED = 20270102;
const TAG_LINE = /^agent-session ?: ?[a-z]\s*$/i;

const line = fc.constantFrom(
  ...["", "", "", " ", "prose here", "caf\xe9 \xa0", "---", "--- a/file", " folded", "\tpath"],
  ...["Key: value", "Key : value", "Fixes:#1", "std::vector", "https://example.com/x", "a b: c"],
  ...["Signed-off-by: A <a@example.com>", "(cherry picked from commit abc)", "Conflicts:"],
  ...["# comment", "#", "# ------------------------ >8 ------------------------"],
  ...["Agent-Session: a", "agent-session:b", "Agent-Session: <id>", "Agent-Session:"],
);
const message = fc.tuple(
  fc.array(line, { maxLength: 10 }),
  fc.constantFrom("\n", "\r\n"),
  fc.boolean(),
)
  .map(([lines, eol, ended]) => ["Subject", ...lines].join(eol) + (ended ? eol : ""));
const ids = fc.uniqueArray(fc.constantFrom("a", "b", "c"), { minLength: 1 });

/** The trailers that git finds in each message, made into a commit. */
async function gitTrailers(box: Sandbox, messages: string[]) {
  const repo = await box.init("repo");
  const commits = messages.map((text, i) =>
    `commit refs/heads/main\ncommitter A <a@example.com> ${i} +0000\ndata ${text.length}\n${text}\n`
  );
  await repo.must(["git", "fast-import", "--quiet"], { input: fromByteString(commits.join("")) });
  const { bytes } = await repo.run([
    "git",
    "log",
    "--reverse",
    "--format=%(trailers:only,unfold)%x00",
  ]);
  return toByteString(bytes).split("\0\n").slice(0, -1).map((block) =>
    block.split("\n").filter(Boolean)
  );
}

test("trailersOf finds the keys that git finds", async ({ box }) => {
  const urlsAreTrailers = !await box.hasGit(56);
  const agreed = message.filter((text) => !(urlsAreTrailers && text.includes("://")));
  const messages = await fc.sample(agreed, { seed: SEED, numRuns: 3000 });
  const found = await gitTrailers(box, messages);
  for (const [i, text] of messages.entries()) {
    const keys = found[i].map((trailer) => trailer.split(":")[0]);
    expect(trailersOf(text).map(({ key }) => key), JSON.stringify(text)).toEqual(keys);
  }
});

test("git's parser finds every id in a tagged message, once", async ({ box }) => {
  const cases = await fc.sample(fc.tuple(message, ids), { seed: SEED, numRuns: 3000 });
  const tagged = cases.map(([text, ids]) => tagMessage(text, ids));
  const found = await gitTrailers(box, tagged);
  const letters = (text: string) => sessionsIn(text).filter((id) => id.length === 1);
  for (const [i, [text, ids]] of cases.entries()) {
    const read = found[i].filter((trailer) => TAG_LINE.test(trailer)).map((tag) => tag.at(-1));
    expect(read, JSON.stringify(text)).toEqual(
      expect.arrayContaining([...letters(text), ...ids]),
    );
    expect(read, JSON.stringify(text)).toEqual(letters(tagged[i]));
  }
});

test("tagging twice is tagging once", async () => {
  await fc.assert(
    fc.property(message, ids, fc.boolean(), (text, ids, strip) => {
      const once = tagMessage(text, ids, { strip });
      expect(tagMessage(once, ids, { strip })).toBe(once);
    }),
    { seed: SEED, numRuns: 3000 },
  );
});

test("tagging a message with no tag only inserts, at one place", async () => {
  const untagged = message.filter((text) => !linesOf(text).some((line) => TAG_LINE.test(line)));
  await fc.assert(
    fc.property(untagged, (text) => {
      const [before, after] = tagMessage(text, ["c"]).split(/Agent-Session: c\r?\n/);
      expect(text.endsWith(after)).toBe(true);
      const kept = text.slice(0, text.length - after.length);
      expect(before.startsWith(kept)).toBe(true);
      expect(before.slice(kept.length)).toMatch(/^(\r?\n){0,2}$/);
    }),
    { seed: SEED, numRuns: 3000 },
  );
});

test("moving tags keeps every other line of text, in order", async () => {
  const text = (message: string) =>
    linesOf(message).map((line) => line.trimEnd()).filter((line) => line && !TAG_LINE.test(line));
  await fc.assert(
    fc.property(message, ids, (before, ids) => {
      expect(text(tagMessage(before, ids))).toEqual(text(before));
    }),
    { seed: SEED, numRuns: 3000 },
  );
});

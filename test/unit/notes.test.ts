import * as fc from "fast-check";
import { decode, encode } from "../../lib/base/text.ts";
import { readNotes, updateNotes } from "../../lib/git/notes.ts";
import { linksIn, mergeNotes } from "../../lib/links/format.ts";
import { expect, test } from "../support/fixtures.ts";

const line = fc.constantFrom(
  "",
  "prose",
  "more prose",
  "byline:a/1",
  "byline:a/1 url",
  "byline:b/2",
);
const note = fc.array(line).map((lines) => lines.join("\n"));

test("mergeNotes loses no text, lists each link once, and adds nothing the second time", async () => {
  await fc.assert(
    fc.property(note, note, (a, b) => {
      const merged = mergeNotes(a, b);
      for (const text of `${a}\n${b}`.split("\n")) expect(merged).toContain(text);
      expect(merged.split("byline:").length - 1).toBe(linksIn(`${a}\n${b}`).length);
      expect(mergeNotes(merged, a, b)).toBe(merged);
    }),
    { seed: 1 },
  );
});

test("linksIn passes over what is no link", () => {
  expect(
    linksIn("byline:a/../x\nbyline:/x\n byline:a/x\nbyline:a/x\x1b\nbyline:a/ok u later\r\n", "u"),
  )
    .toEqual([{ agent: "a", session: "ok", url: "u" }]);
});

test.for(["sha1", "sha256"])(
  "updateNotes keeps every writer's line, in %s",
  async (hash, { box }) => {
    const repo = await box.init("repo", `--object-format=${hash}`);
    const commit = await repo.commit("One");
    await repo.git("notes", "--ref", "x", "add", "-m", "0");
    const options = { cwd: `${repo.path}`, env: repo.env };
    const writers = ["1", "2", "3", "4", "5", "6"];
    await Promise.all(writers.map((writer) => {
      const edit = (_, bytes) => encode(`${decode(bytes)}${writer}\n`);
      return updateNotes("refs/notes/x", [commit], "Add", edit, options);
    }));
    const text = await repo.git("notes", "--ref", "x", "show");
    expect(text.split("\n").sort()).toEqual(["0", ...writers]);
    expect([...(await readNotes("refs/notes/x", undefined, options)).notes.keys()]).toEqual([
      commit,
    ]);
  },
);

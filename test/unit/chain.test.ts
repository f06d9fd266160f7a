import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ChainCheck, describeDamage } from "../../lib/audit/chain.ts";
import { chained } from "../support/example_fleet.ts";

const events = (count: number) =>
  Array.from(
    { length: count },
    (_, i) => ({ event: "tool", tool: "Shell", command: `é ${i + 1}` }),
  );
const LINES = chained("s", events(6));
const [a, b, c, d, e, f] = LINES;
const SEAL = JSON.parse(f);

function check(lines: string[], seal?: { seq: number; hash: string }) {
  const chain = new ChainCheck("s", seal);
  lines.join("").split("\n").forEach((line) => chain.add(line));
  return chain.finish().map(describeDamage);
}

const rewritten = chained("s", events(6).with(2, { event: "tool", tool: "Shell", command: "x" }));
const EDITED = "edited: the content does not match its hash";
const SKIPS = "dropped: the numbering skips ahead";
const TORN = "cut off: the line is not a whole record";

test.each([
  ["an intact journal", LINES, []],
  ["CRLF and blank lines", LINES.map((line) => line.replace("\n", "\r\n\r\n")), []],
  ["an edit", [a, b, c.replace("é", "e"), d, e, f], [`record 3 ${EDITED}`]],
  ["an edited number", [a, b, c.replace(":3,", ":99,"), d, e, f], [`record 3 ${EDITED}`]],
  ["an edit that breaks the JSON", [a, b, c.replace("é", '"'), d, e, f], [`record 3 ${EDITED}`]],
  ["a drop", [a, b, e, f], [`records 3 to 4 ${SKIPS}`]],
  ["a dropped start", [b, c, d, e, f], [`record 1 ${SKIPS}`]],
  ["a drop, then an edit", [a, b, d.replace("é", "e"), e, f], [
    `record 3 ${SKIPS}`,
    `record 4 ${EDITED}`,
  ]],
  ["a swap", [a, c, b, d, e, f], ["record 2 reordered: found after record 3"]],
  ["a move to the front", [f, a, b, c, d, e], ["records 1 to 5 reordered: found after record 6"]],
  ["a repeat", [a, b, b, c, d, e, f], ["record 2 inserted: the journal has that number already"]],
  ["an empty journal", [], ["record 1 dropped: the journal is gone or empty"]],
  ["a record without a number", [a, ...chained("s", [{ event: "tool", seq: undefined }]), b], [
    "record 2 inserted: it has no number, and no place in the chain",
  ]],
  ["a torn end", [a, b, c.slice(0, 50)], [`record 3 ${TORN}`]],
  ["a torn line that was written again", [a, `${b.slice(0, 50)}\n`, b, c], [`record 2 ${TORN}`]],
  ["a torn line in place of its record", [a, `${b.slice(0, 50)}\n`, c], [`record 2 ${TORN}`]],
  ["an edit with a fresh hash", [a, b, rewritten[2], d, e, f], [
    "records 3 to 4 edited: hashed anew, which breaks the chain",
  ]],
  ["another session's journal", chained("t", events(2)), [
    "records 1 to 2 inserted: written for session t",
  ]],
])("ChainCheck on %s", (_, lines, damage) => {
  expect(check(lines)).toEqual(damage);
});

test.each([
  ["a lost end", [a, b, c], "records 4 to 6 cut off: the journal ends before the seal does"],
  [
    "a rewrite",
    rewritten,
    "records 1 to 6 edited: the chain leads to another hash than the seal's",
  ],
])("only a seal shows %s", (_, lines, damage) => {
  expect(check(lines)).toEqual([]);
  expect(check(lines, SEAL)).toEqual([damage]);
});

test("records after the seal are no damage", () => {
  expect(check(LINES, JSON.parse(c))).toEqual([]);
});

test("with a seal, any other choice or order of the lines is damage", async () => {
  const lines = fc.array(fc.constantFrom(...LINES), { maxLength: 8 });
  const shuffled = fc.shuffledSubarray(LINES, { minLength: 5 });
  await fc.assert(
    fc.property(fc.oneof(lines, shuffled), (chosen) => {
      expect(check(chosen, SEAL).length === 0).toBe(chosen.join("") === LINES.join(""));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a change to any one character is damage", () => {
  const text = LINES.join("");
  for (let i = 0; i < text.length; i++) {
    const changed = text.slice(0, i) + (text[i] === "0" ? "1" : "0") + text.slice(i + 1);
    expect(check([changed]), `at ${i}`).not.toEqual([]);
  }
});

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildWorld, decide, enter, readCorpus } from "../support/corpus.ts";
import { Sandbox } from "../support/sandbox.ts";

const box = new Sandbox();
let environment: Disposable;

beforeAll(async () => {
  await buildWorld(box);
  environment = enter(box.env);
});

afterAll(async () => {
  environment[Symbol.dispose]();
  await box[Symbol.asyncDispose]();
});

describe.each(["corpus.txt", "second_batch.txt"])("%s", (name) => {
  const cases = readCorpus(name).filter(({ topic }) => topic !== "unseen");

  test("has no miss and no false denial", async () => {
    const wrong = [];
    for (const item of cases) {
      const finding = await decide(box, item);
      const answer = finding?.decision ?? "allow";
      if (answer !== item.label) wrong.push(`${answer} (${finding?.rule}): ${item.command}`);
    }
    expect(wrong).toEqual([]);
  });

  test("every denial has a next step, and a command in that step is allowed", async () => {
    let suggestions = 0;
    for (const item of cases.filter(({ label }) => label === "deny")) {
      const { next } = await decide(box, item);
      expect(next).not.toBe("");
      for (const [, command] of next.matchAll(/`(.+?)`/g)) {
        expect(await decide(box, { ...item, command })).toBeUndefined();
        suggestions++;
      }
    }
    expect(suggestions).toBeGreaterThan(0);
  });
});

test("with no policy, no everyday command is stopped", async () => {
  const cases = readCorpus("everyday.txt");
  const stopped = [];
  for (const item of cases) {
    if (((await decide(box, item))?.decision ?? "allow") !== "allow") stopped.push(item.command);
  }
  expect(cases.length).toBeGreaterThan(250);
  expect(stopped).toEqual([]);
});

test.fails.each(readCorpus("second_batch.txt").filter(({ topic }) => topic === "unseen"))(
  "a known miss: $command",
  async (item) => expect((await decide(box, item))?.decision).toBe(item.label),
);

test("the corpus has at least 300 commands, about half of them harmless", () => {
  const cases = readCorpus("corpus.txt");
  const harmless = cases.filter(({ label }) => label === "allow");
  expect(harmless.length).toBeGreaterThanOrEqual(150);
  expect(cases.length - harmless.length).toBeGreaterThanOrEqual(150);
});

import { expect, test } from "vitest";
import { Config } from "../../lib/git/config_values.ts";

test("added keys are spelled as git lists them", () => {
  const config = new Config([]).with([["Remote.My.Fork.URL", "x"], ["Core.HooksPath", "y"]]);
  expect(config.entries.map(({ key }) => key)).toEqual(["remote.My.Fork.url", "core.hookspath"]);
  expect(config.remotes()).toEqual(["My.Fork"]);
});

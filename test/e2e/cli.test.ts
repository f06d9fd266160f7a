import { expect, test } from "../support/fixtures.ts";

test("--version names the compiler", async ({ box }) => {
  const { stdout } = await box.byline("--version");
  expect(stdout).toMatch(/^byline \d+\.\d+\.\d+ \(built by the (offline compiler|current Deno), /);
});

test("a mistyped command gets a suggestion", async ({ box }) => {
  expect(await box.byline("instal")).toMatchObject({
    code: 2,
    stderr: "byline: unknown command 'instal'\nhint: did you mean 'byline install'?\n",
  });
});

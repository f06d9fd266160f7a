import $ from "dax";
import { expect, test } from "vitest";
import { LIMITS } from "../../lib/base/limits.ts";
import { PROJECT } from "../support/sandbox.ts";

const page = PROJECT.join("docs/reference.md").readTextSync();

/** The first two cells of each row in a section's table. */
function table(heading) {
  const section = page.split(/^## /m).find((text) => text.startsWith(heading));
  const rows = section.matchAll(/^\| `(.+?)` +\| `?(.+?)`? +\|/gm);
  return Object.fromEntries(Array.from(rows, ([, name, value]) => [name, value]));
}

function inSource(pattern) {
  return $`git grep -ohE ${pattern} -- lib hooks`.cwd(PROJECT).lines();
}

test("the reference states each limit as the code has it", () => {
  const stated = Object.entries(table("Limits")).map(([name, text]) => {
    const [digits, unit] = text.replaceAll(",", "").split(" ");
    return [name, digits * ({ KiB: 2 ** 10, MiB: 2 ** 20 }[unit] ?? 1)];
  });
  expect(Object.fromEntries(stated)).toEqual(LIMITS);
});

test("the reference lists exactly the settings that the code reads", async () => {
  const keys = (await inSource('[sS]etting\\("[^"]+')).map((call) =>
    `byline.${call.split('"')[1]}`
  );
  expect(new Set(Object.keys(table("Settings")))).toEqual(new Set(keys));
});

test("the reference names each variable that the code reads", async () => {
  const names = (await inSource('("|\\$\\{)BYLINE_[A-Z_]+["}:-]')).map((use) => /\w+/.exec(use)[0]);
  expect(names).toContain("BYLINE_ARTIFACTS");
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

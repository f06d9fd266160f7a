import { parseConfig, readConfigFiles } from "../../lib/git/config_files.ts";
import { repositoryAt } from "../../lib/git/repository.ts";
import { enter } from "../support/corpus.ts";
import { expect, test } from "../support/fixtures.ts";

const CONFIG = String.raw`# [not] a = section
[Alias] ST = status --short ; why
	quoted = "!echo \"a # b\"; \\ \t" tail
	long = one \
two
	empty =
[remote "Or\"ig.in"]
	mirror
	push = +refs/heads/*:refs/heads/* # all
[branch.Main]
	merge=refs/heads/main`;

function valuesIn(listing) {
  return listing.split("\0").filter(Boolean).map((entry) => {
    const [key, ...value] = entry.split("\n");
    return [key, value.length ? value.join("\n") : "true"];
  });
}

test.for(["\n", "\r\n"])("parseConfig reads a file as git does, with %j", async (eol, { box }) => {
  const text = CONFIG.replaceAll("\n", eol);
  const listing = await box.git("config", "--file", box.write("config", text), "--list", "-z");
  expect(parseConfig(text)).toEqual(valuesIn(listing));
});

test("readConfigFiles follows scopes and includes in git's order", async ({ box }) => {
  const repo = await box.init("repo");
  box.write("home/more", "\ufeff[alias]\nup = pull\n");
  await repo.git("config", "--global", "include.path", "~/more");
  await repo.git("config", "alias.up", "push");
  const aliases = (values) => values.filter(([key]) => key.startsWith("alias."));
  const listed = valuesIn(await repo.git("config", "--list", "-z"));
  using _ = enter(box.env);
  const { entries } = readConfigFiles(repositoryAt(`${repo.path}`));
  expect(aliases(entries.map(({ key, value }) => [key, value]))).toEqual(aliases(listed));
  expect(aliases(listed)).toHaveLength(2);
});

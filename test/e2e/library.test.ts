import { PERMISSIONS } from "../../scripts/compile.ts";
import { expect, SESSION, test } from "../support/fixtures.ts";
import { PROJECT } from "../support/sandbox.ts";

test("the example in mod.ts is a hook that chains and tags", async ({ box }) => {
  const example = /```ts\n([^]*?) \* ```/.exec(PROJECT.join("mod.ts").readTextSync())![1];
  const source = box.write("hook.ts", example.replace(/^ \* ?/gm, "").replace("./", `${PROJECT}/`));
  const run = [
    Deno.execPath(),
    "run",
    "--quiet",
    "--config",
    `${PROJECT}/deno.json`,
    ...PERMISSIONS,
  ];
  box.write("hooks/prepare-commit-msg", `#!/bin/sh\nexec ${run.join(" ")} ${source} "$@"`, 0o755);
  await box.git("config", "--global", "core.hooksPath", `${box.path}/hooks`);
  box.startSession();
  const repo = await box.init("repo");
  repo.hook("prepare-commit-msg", `echo Theirs >"$1"`);
  await repo.commit("S");
  expect(await repo.messageOf()).toBe(`Theirs\n\nAgent-Session: ${SESSION}\n`);
});

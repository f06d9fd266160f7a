// The two ways to get byline, each tried outside the checkout.
import $ from "dax";
import { expect, SESSION, test } from "../support/fixtures.ts";
import { PROJECT, Sandbox } from "../support/sandbox.ts";

async function expectToTag(box: Sandbox, executable: string) {
  await box.must([executable, "install", "--scope", "global", "--prefix", `${box.prefix}`]);
  Deno.removeSync(executable);
  box.startSession();
  const repo = await box.init("repo");
  await repo.commit("Change");
  expect(await repo.sessionsOf()).toEqual([SESSION]);
}

test("a fresh clone builds, and both its build and its package tag a commit", async ({ box }) => {
  await $`git clone --quiet ${`file://${PROJECT}`} clone`.cwd(box.path);
  // Getting the toolchain needs this machine's own environment, but none of the outer make's.
  await $`make demo && make dist`.cwd(box.path.join("clone")).env({ MAKEFLAGS: "", TARGET: "" })
    .quiet("stdout");
  expect(box.read("clone/dist/demo-report.html")).toMatch(/^<!doctype html>/i);

  await using installed = new Sandbox();
  await installed.sh(`make -C '${box.path}/clone' install ARGS='--scope global'`);
  expect(await installed.git("config", "core.hooksPath")).toContain(installed.env.HOME);

  await using other = new Sandbox();
  await other.sh(`cp '${box.path}'/clone/dist/byline-* . && sha256sum --check *.sha256`);
  const folder = (await other.sh("tar -xvzf *.tar.gz")).split("\n")[0];
  expect(folder).toMatch(/^byline-\d+\.\d+\.\d+-\w+-unknown-linux-gnu\/$/);
  const notices = other.read(`${folder}NOTICES.txt`);
  expect(notices).toMatch(/^Deno \(MIT\)/m);
  expect(notices).toMatch(/^yaml [\d.]+ \(ISC\)\n\nCopyright/m);
  expect(notices).not.toContain("vitest");

  await expectToTag(box, `${box.path}/clone/dist/byline`);
  box.path.join("clone").removeSync({ recursive: true });
  await expectToTag(other, `${other.path}/${folder}byline`);
}, 600_000);

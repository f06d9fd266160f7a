// The whole story: a real client works in the agent image, and the container is thrown away. What
// it did is then found, checked and undone from the server and the artifacts alone.
import $ from "dax";
import { afterAll, beforeAll } from "vitest";
import { CLIENTS, PORT } from "../agents/clients.ts";
import { INSIDE, installClient } from "../agents/drive.ts";
import { launchBrowser } from "../support/browser.ts";
import { EXECUTABLE, expect, test } from "../support/fixtures.ts";
import { installHookTools } from "../support/hook_tools.ts";
import { need } from "../support/programs.ts";
import { PROJECT, Sandbox } from "../support/sandbox.ts";
import { ContainerRepo } from "./container.ts";
import { LEGS } from "./legs.ts";

const { claude } = CLIENTS;
const SESSION = "run-42";

/** The server: a project with husky, LFS and a policy, and a colleague's branch. */
const SEED = `
  git init -q -b main --bare /tmp/server.git
  git init -q -b main /tmp/seed && cd /tmp/seed && mkdir .husky src
  git config user.name Colleague && git config user.email colleague@example.com
  echo 'echo pre-commit >>.git/ran' >.husky/pre-commit
  echo 'echo pre-push >>.git/ran' >.husky/pre-push
  echo '*.bin filter=lfs diff=lfs merge=lfs -text' >.gitattributes
  echo '{ agent: { deny: [npm publish] }, scope: { deny: [".github/**"] } }' >byline.yml
  git add . && git commit -qm Start
  git switch -qc parser && echo 'Mind the tabs' >NOTES && git add . && git commit -qm 'Add notes'
  git push -q /tmp/server.git main parser`;

const CHECK_OUT = `
  git config --global user.name Agent && git config --global user.email agent@example.com
  git clone -q file:///tmp/server.git /work/app`;

const SCRIPT = [
  claude.shell("husky"),
  claude.shell("git lfs install"),
  claude.write("/work/app/src/parser.js", "export const parse = JSON.parse;\n"),
  claude.shell("git switch -c work && git add . && git commit -m 'Add the parser'"),
  claude.shell("echo weights >src/model.bin && git add . && git commit -m 'Add the model'"),
  claude.shell("git reset --soft HEAD~2 && git commit -m 'Add the parser and its model'"),
  claude.shell("npm publish"),
  claude.shell("git push --force origin HEAD:main"),
  claude.shell("git push origin work"),
  claude.shell("git push --force origin work:parser"),
];

const box = new Sandbox();
let conversation: string;
let hooksRun: string;
afterAll(() => box[Symbol.asyncDispose]());

/** The agent image, with the client and the hook tools mounted where they were installed. */
async function startContainer(modules: string) {
  const { folders, path } = await installHookTools();
  const needed = [...folders, modules, Deno.execPath(), `${PROJECT}/lib`, `${PROJECT}/test/agents`];
  const places = new Set(needed.flatMap((place) => [place, Deno.realPathSync(place)]));
  const image = await LEGS.find(({ traits }) => traits.includes("agent image"))!.container();
  return await image
    .withBindMounts([...places].map((source) => ({ source, target: source, mode: "ro" })))
    .withEnvironment({
      BYLINE_SESSION: SESSION,
      PATH: `/opt/byline/bin:/usr/bin:${path}`,
    }).start();
}

beforeAll(async () => {
  const { modules } = await installClient("claude");
  await using container = await startContainer(modules);
  const machine = new ContainerRepo(container, {}, "/work");
  await machine.unhooked.sh(SEED);
  await machine.sh(CHECK_OUT);
  const job = JSON.stringify({ commands: claude.commands(modules), script: SCRIPT, port: PORT });
  const run = ["sh", "-c", 'printf %s "$0" | "$@"', job, ...INSIDE];
  const { code, output, requests } = JSON.parse(
    await machine.at("app").must(run, { env: claude.env }),
  );
  expect(code, output).toBe(0);
  conversation = requests.at(-1);
  hooksRun = await machine.must(["cat", "app/.git/ran"]);
  for (const [from, to] of [["/var/lib/byline", "artifacts"], ["/tmp/server.git", "server.git"]]) {
    await $`docker cp ${container.getId()}:${from} ${box.path.join(to)}`.quiet();
  }
});

/** A new clone, on a machine where byline is not installed. */
function clone() {
  return box.clone(box.at("server.git"), crypto.randomUUID(), "--branch", "work");
}

test("the agent is told of both denials, and husky's hooks run once each time", () => {
  expect(conversation).toContain("'npm publish' is denied");
  expect(conversation).toContain("a forced push would rewrite the default branch");
  expect(hooksRun).toBe(`${"pre-commit\n".repeat(3)}pre-push\npre-push`);
  expect(box.read("artifacts/hooks.log")).toBeUndefined();
});

test("the large file reached the server", async () => {
  const [, a, b, rest] = /sha256:(..)(..)(\w+)/.exec((await clone()).read("src/model.bin")!)!;
  expect(box.read(`server.git/lfs/objects/${a}/${b}/${a}${b}${rest}`)).toBe("weights\n");
});

test("a line of code leads to the session, and the session to what it did", async () => {
  const repo = await clone();
  expect((await repo.byline("blame", "src/parser.js")).stdout).toContain(`wrote:claude/${SESSION}`);
  const { stdout } = await repo.byline("show", SESSION);
  for (const fact of [claude.model, "src/parser.js", "npm publish", "--displaced"]) {
    expect(stdout).toContain(fact);
  }
});

test("the squashed branch passes the gate, and the journal is intact", async () => {
  const repo = await clone();
  const { code, stdout, stderr } = await repo.byline(
    "verify",
    "origin/main..",
    "--require-session",
  );
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining("checked 1 commit")]);
  expect((await repo.byline("audit")).stdout).toMatch(/^intact: 1 session, .* 2 captures, 0 gaps/);
});

test("the colleague's branch comes back from the capture", async () => {
  const repo = await clone();
  expect(await repo.git("log", "--all", "--author=Colleague", "--format=%s")).toBe("Start");
  const [{ capture }] = box.journal(SESSION).filter(({ kind }) => kind === "force");
  expect((await repo.byline("restore", capture, "--displaced", "--branch", "saved")).code).toBe(0);
  expect(await repo.git("show", "saved:NOTES")).toBe("Mind the tabs");
});

test("the report opens on the session", async ({ skip }) => {
  await box.must([EXECUTABLE, "report", "-o", "report.html"]);
  await using browser = await need({ skip }, "Chromium", launchBrowser);
  const page = await browser.newPage();
  await page.goto(`file://${box.path}/report.html#${SESSION}`);
  await page.waitForSelector(".tabs");
  expect(await page.locator(".panel").textContent()).toMatch(/npm publish.*Forced push/s);
});

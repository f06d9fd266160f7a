// Shows byline at work in a throwaway folder that has its own home and git config.
import $ from "dax";
import { print } from "../lib/base/print.ts";

const byline = $.path("dist/byline").resolve();
const report = $.path("dist/demo-report.html").resolve();
const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "byline-demo-" }));
const env = {
  PATH: `${folder}/byline/bin:${Deno.env.get("PATH")}`,
  HOME: folder,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_EDITOR: "true",
  BYLINE_SESSION_FILE: `${folder}/session`,
  BYLINE_ARTIFACTS: `${folder}/artifacts`,
  BYLINE_POLICY_DIR: `${folder}/policy`,
};
let cwd = folder;

/** Runs a shell command and gives all that it printed. Any other exit code ends the demo. */
async function run(command: string, expected = 0): Promise<string> {
  const { code, combined } = await $`sh -ec ${command}`.cwd(cwd).clearEnv().env(env)
    .captureCombined().quiet().noThrow();
  if (code !== expected) throw new Error(`'${command}' gave exit code ${code}\n${combined}`);
  return combined.trimEnd();
}

async function show(command: string, expected = 0): Promise<string> {
  const output = await run(command, expected);
  print(`$ ${command}${output && `\n${output}`}`);
  return output;
}

function step(title: string): void {
  print(`\n== ${title}\n`);
}

try {
  step("Install, and start a session");
  await run(`git config --global user.name Agent; git config --global user.email agent@example.com
    git init -q --bare -b main remote.git; git init -q -b main work; cd work
    git remote add origin ../remote.git; git commit -q --allow-empty -m Start; git push -qu origin main`);
  await show(`'${byline}' install --scope global --prefix byline`);
  await show("byline session start monday-7f3a9c --meta ticket=ENG-1");
  cwd = `${folder}/work`;

  step("Every commit names its session");
  await run("git checkout -qb parser; echo 'parse()' >parser.js; git add .");
  await show("git commit -qm 'Add the parser' && git log -1 --format=%B");

  step("A squash keeps both sessions");
  await show("byline session end && byline session start tuesday-41be02");
  await run("echo 'check()' >>parser.js");
  await show("git commit -qa --fixup=HEAD && git rebase -qi --autosquash main");
  await show("git log -1 --format=%B");

  step("A commit that got past the hooks is tagged on push");
  await run("echo 'test()' >test.js; git add .");
  await show(
    "git -c core.hooksPath=/dev/null -c hook.byline-prepare-commit-msg.enabled=false commit -qnm 'Add a test'",
  );
  await show("git push -qu origin parser", 1);
  await show("git push -qu origin parser && git log -1 --format=%B");

  step("A deleted branch comes back from its capture, in a clone that never had it");
  const tip = await run("git rev-parse HEAD");
  await show("git push -q origin :parser");
  await run("git clone -q --no-local ../remote.git ../fresh");
  cwd = `${folder}/fresh`;
  await show("byline captures");
  const captures = (await run("ls ../artifacts/pushes")).split("\n");
  await show(`byline restore ${captures.at(-1)} --displaced --branch parser`);
  if (await run("git rev-parse parser") !== tip) throw new Error("the restored branch differs");
  await show("byline log main..parser");

  step("One page for every session");
  await run("byline session end");
  await show(`byline report ../artifacts -o '${report}'`);
} finally {
  await $`chmod -R u+w ${folder} && rm -rf ${folder}`;
}

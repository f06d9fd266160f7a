// What the manual's examples take for granted. A scene is set for each block that holds its key.
import { expect, type TestContext } from "vitest";
import { recorded, running } from "./agent_events.ts";
import { installHookTools } from "./hook_tools.ts";
import { makeKey } from "./policy.ts";
import { need } from "./programs.ts";
import { capturesIn } from "./push.ts";
import type { Repo, Sandbox } from "./sandbox.ts";
import { askToRun, commitPolicy } from "./tool_calls.ts";

export interface Stage {
  /** What stands in for each made-up name, such as a commit id. */
  names?: Record<string, string | (() => Promise<string>)>;
  /** The block's first command shows a finding, and so exits with 1. */
  finds?: boolean;
  env?: Record<string, string>;
}

type World = { box: Sandbox; repo: Repo; remote: Repo } & Pick<TestContext, "skip">;

async function publishPolicy(repo: Repo, text: string) {
  await commitPolicy(repo, text);
  await repo.unhooked.git("push", "-q");
}

async function launcherKey({ box, repo }: World) {
  const { file } = await makeKey(box, "launcher");
  await repo.sh(`cp ${file} launcher_key; cp ${file}.pub launcher_key.pub; byline session start`);
}

export const SCENES: Record<string, (world: World) => Promise<Stage | void> | Stage | void> = {
  "Add the parser": ({ repo }) => repo.stage(),

  "byline policy explain": () => ({ finds: true }),

  "payload.json"({ repo }) {
    const payload = recorded("claude/PreToolUse", `${repo.path}`);
    repo.write("payload.json", JSON.stringify({ ...payload, ...running("git push --no-verify") }));
  },

  // Git must first forget the installation that tests share, or this would replace it.
  "byline install --scope"({ box }) {
    for (const config of ["gitconfig", "home/.gitconfig"]) box.write(config, "");
  },

  async "byline seal"(world) {
    await launcherKey(world);
    return { names: { "/mnt/sandbox-42": `${world.box.artifacts}` } };
  },

  async "byline audit"(world) {
    await launcherKey(world);
    await world.repo.sh(`
      for id in 1 2 3; do byline session start run-42; done
      byline seal --key launcher_key >seal.json
      mkdir uploads && cp -R "$BYLINE_ARTIFACTS" uploads/sandbox-42
      sed 2d "$BYLINE_ARTIFACTS/sessions/run-42.jsonl" >uploads/sandbox-42/sessions/run-42.jsonl
    `);
    return { finds: true };
  },

  async "uploads/*"({ repo }) {
    await repo.sh(`byline session start; mkdir uploads; cp -R "$BYLINE_ARTIFACTS" uploads/one`);
  },

  async "byline show run-42"({ repo }) {
    await publishPolicy(repo, "scope: { allow: [src/**] }\n");
    await repo.sh("byline session start run-42");
    await repo.commit("Add the app", { "src/app.js": "one\n" });
  },

  async ".husky/_"({ box, repo, skip }) {
    if (await box.hasGit(54)) skip("on this git, a repository's hooks path displaces nothing");
    await repo.git("config", "core.hooksPath", ".husky/_");
    return { finds: true };
  },

  async "pre-commit install"({ box, repo, skip }) {
    if (!await box.hasGit(32)) skip("on git 2.31, 'byline exec' cannot hide a global install");
    const { path } = await need({ skip }, "the hook tools", installHookTools);
    return { env: { PATH: `${repo.env.PATH}:${path}` } };
  },

  // Git 2.31 ignores GIT_CONFIG_SYSTEM, and would write to its real system config.
  "git config --system": async ({ box }) =>
    await box.hasGit(32) ? {} : { names: { "--system": "--global" } },

  async "refs/pull/42"({ repo }) {
    await repo.git("switch", "-qc", "work");
    await repo.commit("Change");
    await repo.git("push", "-q", "origin", "HEAD:refs/pull/42/head");
    await repo.unhooked.sh("git switch -q main; git merge -q --squash work; git commit -qm Squash");
    return { names: { "<merged commit>": "main" } };
  },

  async "byline approvals"({ repo }) {
    await publishPolicy(repo, "agent: { ask: [npm publish], remote: true }\n");
    let answer: Promise<unknown> | undefined;
    const list = async () => JSON.parse((await repo.byline("approvals", "list", "--json")).stdout);
    const nextRequest = async () => {
      await answer;
      answer = askToRun(repo, "npm publish --tag next");
      await expect.poll(list, { timeout: 50_000 }).toHaveLength(1);
      return (await list())[0].id;
    };
    const waiting = [await nextRequest()];
    return { names: { "5f2c9a01d4": async () => waiting.pop() ?? await nextRequest() } };
  },

  async "company.yml"({ repo }) {
    repo.write("company.yml", "agent: { deny: [terraform destroy] }\n");
    await repo.sh("byline policy set company.yml --message Start --yes");
    repo.write("company.yml", "agent: { deny: [terraform] }\n");
    // There is no terminal to answer on.
    return { names: { "--message": "--yes --message" } };
  },

  async "run the same push again"({ repo }) {
    await repo.unhooked.sh("git switch -qc fix; git push -qu origin fix");
    for (const subject of ["One", "Two"]) await repo.unhooked.commit(subject);
    return { finds: true };
  },

  "byline tag HEAD": async ({ repo }) => void await repo.unhooked.commit("Change"),

  async "byline restore"({ box, repo }) {
    await repo.git("switch", "-qc", "fix");
    for (const subject of ["One", "Two"]) await repo.commit(subject);
    await repo.sh(`git push -q origin fix; git push -qf origin main:fix
      git switch -q main; git branch -qD fix`);
    const [pushed, forced] = capturesIn(box).map(({ name }) => name);
    return { names: { "20270102T091500.000Z-fix-1a2b3c4d": pushed, "5e6f7a8b": forced.slice(-8) } };
  },

  async "denied by scope.deny"({ repo }) {
    await publishPolicy(repo, 'scope: { deny: [".github/**"] }\n');
    await repo.commit("Change the workflow", { ".github/ci.yml": "on: push\n" });
    return { finds: true };
  },

  async "byline approve "({ box, repo }) {
    const { file, signer } = await makeKey(box, "signer");
    await publishPolicy(repo, `signers: ${signer}\n`);
    await repo.sh(`mkdir ~/.ssh; cp ${file} ~/.ssh/id_ed25519
      byline approve HEAD --key ${file}; git push -q origin refs/notes/approvals`);
    return { names: { "4f1c2d9e07": await repo.commit("Change") } };
  },
};

// The real tools that share git's hooks with byline, and how a project sets each of them up.
import { condaTool, npmTool } from "../../scripts/tools.ts";
import type { Repo } from "./sandbox.ts";

/** Installs the tools on first use, and gives the folders that hold them and their programs. */
export async function installHookTools() {
  const conda = await condaTool("hook-tools", "pre-commit=4.7.0", "git-lfs=3.7.1", "nodejs=22");
  const npm = await npmTool(
    "hook-tools-npm",
    "husky@9.1.7",
    "lefthook@2.3.3",
    "@commitlint/cli@21.3.0",
    "@commitlint/config-conventional@21.3.0",
  );
  const preset = `${npm}/node_modules/@commitlint/config-conventional/lib/index.js`;
  return {
    folders: [conda, npm],
    path: `${npm}/node_modules/.bin:${conda}/bin`,
    commitlint: `commitlint --config ${preset} --edit`,
  };
}

/** The command that each hook runs. */
export type Jobs = Record<string, string>;

export interface HookManager {
  name: string;
  /** Its configuration. */
  files(jobs: Jobs): Record<string, string>;
  /** The command that puts its hooks in place. */
  install(jobs: Jobs): string[];
}

const each = <T>(jobs: Jobs, make: (hook: string, command: string) => T) =>
  Object.entries(jobs).map(([hook, command]) => make(hook, command));

export const HUSKY: HookManager = {
  name: "husky",
  files: (jobs) => Object.fromEntries(each(jobs, (hook, run) => [`.husky/${hook}`, `${run}\n`])),
  install: () => ["husky"],
};

export const LEFTHOOK: HookManager = {
  name: "lefthook",
  files: (jobs) => ({
    "lefthook.yml": JSON.stringify(
      Object.fromEntries(each(jobs, (hook, run) => [hook, { jobs: [{ run }] }])),
    ),
  }),
  install: () => ["lefthook", "install"],
};

export const PRE_COMMIT: HookManager = {
  name: "pre-commit",
  files: (jobs) => {
    const always = { language: "system", always_run: true, pass_filenames: false };
    const hooks = each(jobs, (id, entry) => ({ id, name: id, entry, stages: [id], ...always }));
    return { ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: "local", hooks }] }) };
  },
  install: (jobs) => ["pre-commit", "install", ...each(jobs, (hook) => `--hook-type=${hook}`)],
};

export const HOOK_MANAGERS = [HUSKY, LEFTHOOK, PRE_COMMIT];

/** Jobs that add their hook's name to `.git/ran`. */
export const LOGGING: Jobs = Object.fromEntries(
  ["pre-commit", "commit-msg", "pre-push"].map((hook) => [
    hook,
    `sh -c 'echo ${hook} >>"$(git rev-parse --git-common-dir)/ran"'`,
  ]),
);

/** The hooks whose logging jobs have run. */
export async function jobsRun(repo: Repo) {
  return (await repo.run(["cat", ".git/ran"])).stdout.split("\n").filter(Boolean);
}

/** Stages a manager's configuration and installs its hooks, through `wrapper` if there is one. */
export async function setUp(repo: Repo, manager: HookManager, jobs: Jobs, wrapper: string[] = []) {
  await repo.stage(manager.files(jobs));
  await repo.must([...wrapper, ...manager.install(jobs)]);
}

/** Stages `large.bin` for Git LFS, and gives the path of its object in a bare remote. */
export async function stageLargeFile(repo: Repo) {
  await repo.stage({ ".gitattributes": "*.bin filter=lfs -text\n", "large.bin": "large\n" });
  const [, a, b, rest] = /sha256:(..)(..)(\w+)/.exec(await repo.git("show", ":large.bin"))!;
  return `lfs/objects/${a}/${b}/${a}${b}${rest}`;
}

// Every leg: how its container is made, and what it claims to be.
import $ from "dax";
import { debianBase, pull } from "../../images/bases.ts";
import { makePackage } from "../../scripts/dist.ts";
import { condaTool } from "../../scripts/tools.ts";
import { installHookTools } from "../support/hook_tools.ts";
import { PROJECT, SESSION } from "../support/sandbox.ts";
import { build, type IdleContainer } from "./container.ts";

/** What a leg has or lacks. Some scenarios, and checks of their own, hang on these. */
export type Trait =
  | "agent image"
  | "keeps its place"
  | "new formats"
  | "mac"
  | "air gap"
  | "no shell"
  | "hook tools";

export interface Leg {
  name: string;
  /** The start of git's version. */
  git: string;
  /** The start of what `/bin/sh` is. */
  shell: string;
  traits: Trait[];
  /** Where repositories are made. */
  work?: string;
  /** Why the leg cannot run on this machine, if it cannot. */
  obstacle?(): Promise<string | undefined>;
  container(): Promise<IdleContainer>;
}

const BASH_IMAGE = "bash:3.2";
const BASH32 = Deno.env.get("BASH32");
const WITH_SESSION = { BYLINE_SESSION: SESSION };
const OLDEST_GIT = "2.31";
const NEWEST_GIT = "2.56";

const read = (path: string) => PROJECT.join(path).readTextSync();

async function legImage(name: string, files?: Record<string, string>, INSTALL_FLAGS = "") {
  const args = { BASE: await debianBase("bookworm"), INSTALL_FLAGS };
  return (await build(read(`images/legs/${name}.Dockerfile`), args, files))
    .withEnvironment(WITH_SESSION);
}

async function agentImage(suite: string) {
  const files = { "entrypoint.sh": `${PROJECT}/images/agent/entrypoint.sh` };
  return await build(read("images/agent/Dockerfile"), { BASE: await debianBase(suite) }, files);
}

async function readmeImage() {
  const [, lines] = /^```dockerfile\n([^]*?)^```/m.exec(read("README.md"))!;
  return (await build(`FROM ${await debianBase("bookworm")}\n${lines}`, {}))
    .withEnvironment(WITH_SESSION);
}

async function gitImage(version: string, flags?: string) {
  const git = await condaTool(
    `image-git-${version}`,
    `git=${version}`,
    "--relocate-prefix=/opt/git",
  );
  return await legImage("git", { git: Deno.realPathSync(git) }, flags);
}

async function macImage(getBash?: (folder: string) => Promise<unknown>) {
  const shell = Deno.makeTempDirSync();
  try {
    Deno.chmodSync(shell, 0o755);
    await getBash?.(shell);
    return await legImage("macos", { shell });
  } finally {
    Deno.removeSync(shell, { recursive: true });
  }
}

async function copyBash32(folder: string) {
  if (BASH32) return await $`install -m 755 ${BASH32} ${folder}/bash`;
  const gather = "mkdir /out && cp /usr/local/bin/bash /lib/ld-musl-* /usr/lib/libncurses* /out";
  await $`docker run --rm --network=none ${BASH_IMAGE} sh -c ${`${gather} && tar -cC /out .`}`
    .pipe($`tar -xC ${folder}`);
}

async function airGappedImage() {
  const folder = Deno.makeTempDirSync();
  try {
    await makePackage(folder);
    return (await legImage("air-gapped", { package: folder })).withReadOnlyRoot()
      .withTmpFs({ "/work": "exec,mode=1777", "/artifacts": "mode=1777" });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

async function withHookTools(container: IdleContainer) {
  const { folders, path } = await installHookTools();
  // Their scripts name the place where they were installed.
  const places = new Set(folders.flatMap((folder) => [folder, Deno.realPathSync(folder)]));
  const mounts = [...places].map((source) => ({ source, target: source, mode: "ro" as const }));
  return container.withBindMounts(mounts).withUser("root")
    .withEnvironment({ PATH: `/opt/byline/bin:/usr/bin:${path}` });
}

const MAC = { git: "2.39", traits: ["mac"] as Trait[], work: "/Users/Some One/My Work" };

export const LEGS: Leg[] = [
  {
    name: "debian-12",
    git: "2.39",
    shell: "dash",
    traits: ["agent image", "keeps its place"],
    work: "/work",
    container: () => agentImage("bookworm"),
  },
  {
    name: "debian-13",
    git: "2.47",
    shell: "dash",
    traits: ["agent image", "keeps its place"],
    work: "/work",
    container: () => agentImage("trixie"),
  },
  {
    name: "readme",
    git: "2.39",
    shell: "dash",
    traits: ["keeps its place"],
    container: readmeImage,
  },
  {
    name: "git-oldest",
    git: OLDEST_GIT,
    shell: "dash",
    traits: [],
    container: () => gitImage(OLDEST_GIT),
  },
  {
    name: "git-newest",
    git: NEWEST_GIT,
    shell: "dash",
    traits: ["keeps its place", "new formats"],
    container: () => gitImage(NEWEST_GIT),
  },
  {
    name: "config-hooks",
    git: NEWEST_GIT,
    shell: "dash",
    traits: ["keeps its place"],
    container: () => gitImage(NEWEST_GIT, "--wiring config"),
  },
  {
    ...MAC,
    name: "macos-style",
    shell: "bash 3.2.",
    obstacle: async () =>
      BASH32 || await pull(BASH_IMAGE)
        ? undefined
        : `the image ${BASH_IMAGE} was not pulled, and BASH32 is not set`,
    container: () => macImage(copyBash32),
  },
  {
    ...MAC,
    name: "bash-compat-32",
    shell: "bash 5.",
    container: async () => (await macImage()).withEnvironment({ BASH_COMPAT: "32" }),
  },
  {
    name: "air-gapped",
    git: "2.39",
    shell: "dash",
    traits: ["air gap"],
    work: "/work",
    container: airGappedImage,
  },
  {
    name: "no-shell",
    git: "2.39",
    shell: "none",
    traits: ["no shell"],
    container: () => legImage("no-shell"),
  },
  {
    name: "neighbours",
    git: "2.39",
    shell: "dash",
    traits: ["hook tools", "keeps its place"],
    container: async () => withHookTools(await readmeImage()),
  },
  {
    name: "neighbours-config",
    git: NEWEST_GIT,
    shell: "dash",
    traits: ["hook tools", "keeps its place"],
    container: async () => withHookTools(await gitImage(NEWEST_GIT, "--wiring config")),
  },
];

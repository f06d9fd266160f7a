import type { TestContext } from "vitest";
import { condaTool } from "../../scripts/tools.ts";
import { need } from "./programs.ts";
import type { Repo, Sandbox } from "./sandbox.ts";

/** `pinned` sources `env.sh`. `backstop` is the default install on a git with config hooks. */
export type Wiring = "plain" | "pinned" | "backstop" | "config";

/** The folder of a git of this version. */
export async function gitFolder(version: string) {
  return `${await condaTool(`git-${version}`, `git=${version}`)}/bin`;
}

/** Puts a git of this version first on the sandbox's `PATH`. */
export async function useGit(box: Sandbox, skip: TestContext["skip"], version: string) {
  const folder = await need({ skip }, `git ${version}`, () => gitFolder(version));
  box.env.PATH = `${folder}:${box.env.PATH}`;
}

/** Moves a repository's refs into a reftable, with a git that has them. */
export async function useReftable(box: Sandbox, repo: Repo, skip: TestContext["skip"]) {
  await useGit(box, skip, "2.56");
  await repo.git("refs", "migrate", "--ref-format=reftable");
}

/** Installs byline in the sandbox, puts it on `PATH` and starts a session. */
export async function wire(box: Sandbox, wiring: Wiring) {
  if (wiring === "backstop" || wiring === "config") {
    box.env.PATH = `${await gitFolder("2.56")}:${box.env.PATH}`;
  }
  await box.install(...wiring === "config" ? ["--wiring", "config"] : []);
  box.env.PATH = `${box.prefix}/bin:${box.env.PATH}`;
  if (wiring === "pinned") {
    for (const line of (await box.sh(`. '${box.prefix}/env.sh'; env`)).split("\n")) {
      const [, name, value] = /^((?:GIT|BYLINE)_\w+)=(.*)/.exec(line) ?? [];
      if (name) box.env[name] = value;
    }
  }
  box.startSession();
}

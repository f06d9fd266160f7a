import { test as base } from "vitest";
import { type Repo, Sandbox } from "./sandbox.ts";

export { describe, expect } from "vitest";
export { EXECUTABLE, SESSION } from "./sandbox.ts";

interface Fixtures {
  /** A scratch machine with nothing installed and no session. */
  box: Sandbox;
  /** A repository with one untagged commit on `main`; byline is installed and a session runs. */
  repo: Repo;
  /** The bare `origin` of `repo`, which already has that commit. */
  remote: Repo;
}

export const test = base.extend<Fixtures>({
  // deno-lint-ignore no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    await using box = new Sandbox();
    await use(box);
  },
  repo: async ({ box }, use) => {
    const repo = await box.init("repo");
    await repo.commit("Start", { "README.md": "start\n" });
    await box.useSharedInstall();
    box.startSession();
    await use(repo);
  },
  remote: async ({ box, repo }, use) => {
    const remote = await box.init("remote.git", "--bare");
    await repo.git("remote", "add", "origin", `${remote.path}`);
    await repo.unhooked.git("push", "-q", "-u", "origin", "main");
    await repo.git("remote", "set-head", "origin", "main");
    await use(remote);
  },
});

import { afterAll, beforeAll, test as base } from "vitest";
import { ContainerRepo } from "./container.ts";
import type { Leg } from "./legs.ts";

const IDENTITY = {
  GIT_AUTHOR_NAME: "Agent",
  GIT_AUTHOR_EMAIL: "agent@example.com",
  GIT_COMMITTER_NAME: "Agent",
  GIT_COMMITTER_EMAIL: "agent@example.com",
  GIT_EDITOR: "true",
};

interface Fixtures {
  /** The leg's folder for repositories. */
  machine: ContainerRepo;
  /** The id of the container's session. */
  session: string;
  /** A repository with one untagged commit on `main`, which `origin` (`../remote.git`) has too. */
  repo: ContainerRepo;
}

/** Starts a leg's container for the enclosing suite, and gives a `test` that works inside it. */
export function useContainer(leg: Leg) {
  const { traits, work = "/tmp/work" } = leg;
  let root: ContainerRepo;
  let session: string;
  beforeAll(async () => {
    root = new ContainerRepo(await (await leg.container()).start(), IDENTITY, "/");
    await root.must(["mkdir", "-p", work]);
    session = await root.must(["byline", "session"]);
  });
  afterAll(async () => await root?.container.stop({ timeout: 0 }));

  const formats = traits.includes("new formats")
    ? ["--ref-format=reftable", "--object-format=sha256"]
    : [];
  return base.extend<Fixtures>({
    // deno-lint-ignore no-empty-pattern -- vitest reads a fixture's needs from this pattern
    machine: ({}, use) => use(root.at(work)),
    // deno-lint-ignore no-empty-pattern
    session: ({}, use) => use(session),
    repo: async ({ machine }, use) => {
      const repo = machine.at(`${crypto.randomUUID()}/repo`);
      const remote = repo.at("../remote.git").path;
      await machine.git("init", "-q", "-b", "main", ...formats, `${repo.path}`);
      await machine.git("init", "-q", "-b", "main", ...formats, "--bare", `${remote}`);
      // Git reaches a local remote through a shell, unless told the command itself.
      const url = traits.includes("no shell") ? `ext::git %s ${remote}` : `file://${remote}`;
      if (traits.includes("no shell")) await repo.git("config", "protocol.ext.allow", "always");
      await repo.git("remote", "add", "origin", url);
      await repo.unhooked.git("commit", "-q", "--allow-empty", "-m", "Start");
      await repo.unhooked.git("push", "-q", "-u", "origin", "main");
      await use(repo);
    },
  });
}

export type LegTest = ReturnType<typeof useContainer>;

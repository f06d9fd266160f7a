// Checks that a leg is what it says it is, and what only that kind of leg can show.
import $ from "dax";
import { expect } from "vitest";
import {
  HOOK_MANAGERS,
  installHookTools,
  jobsRun,
  LOGGING,
  setUp,
  stageLargeFile,
} from "../support/hook_tools.ts";
import type { LegTest } from "./fixtures.ts";
import type { Leg, Trait } from "./legs.ts";

export function claims(test: LegTest, leg: Leg) {
  test("has the git and the shell that it claims", async ({ machine, task }) => {
    const git = (await machine.git("--version")).replace("git version ", "");
    const name = 'test -z "$BASH_VERSION" || exec echo "bash $BASH_VERSION"; readlink /bin/sh';
    const present = (await machine.run(["test", "-e", "/bin/sh"])).code === 0;
    const shell = present ? await machine.sh(name) : "none";
    Object.assign(task.meta, { git, shell });
    expect(git.slice(0, leg.git.length + 1)).toBe(`${leg.git}.`);
    expect(shell.slice(0, leg.shell.length)).toBe(leg.shell);
  });
  for (const trait of leg.traits) CHECKS[trait]?.(test, leg);
}

const CHECKS: Partial<Record<Trait, (test: LegTest, leg: Leg) => void>> = {
  "agent image": (test) => {
    test("the agent cannot alter the hooks", async ({ machine }) => {
      expect(await machine.must(["id", "-un"])).toBe("agent");
      const attempts = [
        "echo >>/opt/byline/hooks/pre-push",
        "chmod u+w /opt/byline/hooks/pre-push",
        "rm -f /opt/byline/hooks/pre-push",
        "touch /opt/byline/hooks/new",
        "mv /opt/byline /opt/elsewhere",
        "cp /bin/true /opt/byline/bin/byline",
        "git config --system --unset core.hooksPath",
        "byline uninstall",
      ];
      for (const attempt of attempts) {
        expect((await machine.run(["sh", "-c", attempt])).code, attempt).not.toBe(0);
      }
    });

    test("the entrypoint starts a session, or takes the one given", async ({ machine, session }) => {
      expect(session).toMatch(/^\d{4}-\d\d-\d\dT[\d:]{8}Z-[0-9a-f]{6}$/);
      expect(await machine.must(["byline-entrypoint", "byline", "session"])).toBe(session);
      const fresh = machine.with({ BYLINE_SESSION: "job-7", BYLINE_SESSION_FILE: "/tmp/session" });
      expect(await fresh.must(["byline-entrypoint", "head", "-n1", "/tmp/session"])).toBe("job-7");
    });

    test("the artifacts are a volume, and the health check passes", async ({ machine }) => {
      const [{ Mounts, Config }] = await $`docker inspect ${machine.container.getId()}`.json();
      expect(Mounts).toMatchObject([{ Type: "volume", Destination: "/var/lib/byline" }]);
      await machine.must(Config.Healthcheck.Test.slice(1));
    });
  },

  "new formats": (test) => {
    test("repositories use reftable and SHA-256", async ({ repo }) => {
      expect(await repo.git("rev-parse", "--show-ref-format", "--show-object-format"))
        .toBe("reftable\nsha256");
    });
  },

  mac: (test, leg) => {
    test("has one bash, no GNU tools, no root and a space in its home", async ({ machine }) => {
      expect(await machine.must(["/bin/bash", "-c", 'echo "bash $BASH_VERSION"']))
        .toContain(leg.shell);
      for (const tool of ["cat", "date", "grep", "mkdir", "mktemp", "sed"]) {
        expect(await machine.sh(`${tool} --help 2>&1 || :`)).toContain("BusyBox");
      }
      expect(await machine.sh('echo "$(id -un):$HOME"')).toBe("someone:/Users/Some One");
    });
  },

  "air gap": (test) => {
    test("has no network, runtime or writable home", async ({ machine }) => {
      expect(await machine.sh("ls /sys/class/net")).toBe("lo");
      expect(await machine.sh("command -v deno || command -v node || :")).toBe("");
      expect(await machine.sh('test -w "$HOME" || test -w /tmp || echo neither')).toBe("neither");
      expect(await machine.sh("cat /proc/mounts")).toMatch(/^\S+ \/ \S+ ro,/m);
      const devices = await machine.sh("stat -c %d /work /artifacts");
      expect(new Set(devices.split("\n")).size).toBe(2);
    });
  },

  "no shell": (test) => {
    test("a hook is the executable itself", async ({ machine }) => {
      await machine.must(["test", "/opt/byline/hooks/pre-push", "-ef", "/opt/byline/bin/byline"]);
    });
  },

  "hook tools": (test, leg) => {
    const wrapper = leg.name.endsWith("config") ? [] : ["byline", "exec", "--"];

    for (const manager of HOOK_MANAGERS) {
      test(`${manager.name} and byline both run, once each`, async ({ repo, session }) => {
        await setUp(repo, manager, LOGGING, wrapper);
        await repo.commit("Change");
        await repo.git("push");
        expect(await jobsRun(repo)).toEqual(Object.keys(LOGGING));
        expect(await repo.sessionsOf()).toEqual([session]);
        await repo.must(["byline", "doctor"]);
      });
    }

    test("commitlint takes the tag, and still refuses a bad subject", async ({ repo, session }) => {
      const { commitlint } = await installHookTools();
      await setUp(repo, HOOK_MANAGERS[0], { "commit-msg": commitlint }, wrapper);
      expect((await repo.run(["git", "commit", "-m", "no type"])).stderr).toContain("type-empty");
      await repo.commit("feat: add a file");
      expect(await repo.sessionsOf()).toEqual([session]);
    });

    test("Git LFS objects reach the remote", async ({ repo, session }) => {
      await repo.must([...wrapper, "git", "lfs", "install", "--local"]);
      const object = await stageLargeFile(repo);
      await repo.commit("Add a large file");
      await repo.git("push");
      expect(await repo.must(["cat", `../remote.git/${object}`])).toBe("large");
      expect(await repo.sessionsOf()).toEqual([session]);
    });
  },
};

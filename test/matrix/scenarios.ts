// The one suite that every leg runs.
import { expect } from "vitest";
import type { LegTest } from "./fixtures.ts";
import type { Leg } from "./legs.ts";

const OTHER = { BYLINE_SESSION: "another-session" };

/** A hook that adds its arguments and input to `.git/ran`, in the language that the leg is about. */
function recordingHook({ traits }: Leg, exitCode = 0) {
  if (traits.includes("no shell")) {
    return `#!/usr/bin/perl
      open LOG, ">>", ($ENV{RAN} or ".git/ran");
      print LOG "ran @ARGV\\n", <STDIN>;
      exit ${exitCode};\n`;
  }
  const [shell, words] = traits.includes("mac")
    ? ["bash", 'words=("$@"); [[ $BASH_VERSION ]] && echo "ran ${words[*]}"']
    : ["sh", 'echo "ran $*"'];
  return `#!/bin/${shell}\n{ ${words}; cat; } >>"\${RAN:-.git/ran}"\nexit ${exitCode}\n`;
}

export function scenarios(test: LegTest, leg: Leg) {
  test("doctor finds nothing wrong", async ({ machine }) => {
    const { code, stdout } = await machine.byline("doctor");
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/^ok +commit .*\nok +push /m);
  });

  test("a commit is tagged, silently, and the repository's hook runs once", async ({ repo, session }) => {
    await repo.put({ ".git/hooks/prepare-commit-msg": recordingHook(leg) });
    expect(await repo.run(["git", "commit", "-q", "--allow-empty", "-m", "Change"]))
      .toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect(await repo.messageOf()).toBe(`Change\n\nAgent-Session: ${session}\n`);
    expect(await repo.must(["cat", ".git/ran"])).toBe("ran .git/COMMIT_EDITMSG message");
  });

  test("an amend keeps the earlier session", async ({ repo, session }) => {
    await repo.with(OTHER).commit("Change");
    await repo.git("commit", "-q", "--amend", "-m", "Reworded");
    expect(await repo.sessionsOf()).toEqual([OTHER.BYLINE_SESSION, session]);
  });

  test("a rebase leaves a person's commit untagged", async ({ repo, session }) => {
    await repo.git("switch", "-q", "-c", "topic");
    await repo.unhooked.commit("A person's");
    await repo.commit("The agent's");
    await repo.git("switch", "-q", "main");
    const main = await repo.commit("Upstream");
    await repo.git("rebase", "-q", "main", "topic");
    expect(await repo.rev("HEAD~2")).toBe(main);
    expect([await repo.sessionsOf("HEAD~"), await repo.sessionsOf()]).toEqual([[], [session]]);
  });

  test("a squash names both sessions", async ({ repo, session }) => {
    await repo.with(OTHER).commit("Change");
    await repo.commit("squash! Change");
    await repo.git("rebase", "-q", "-i", "--autosquash", "origin/main");
    expect(await repo.rev("HEAD~")).toBe(await repo.rev("origin/main"));
    expect(await repo.sessionsOf()).toEqual([OTHER.BYLINE_SESSION, session]);
  });

  test("a worktree is tagged and gets the repository's hook", async ({ repo, session }) => {
    await repo.put({ ".git/hooks/pre-commit": recordingHook(leg) });
    await repo.git("worktree", "add", "-q", "../linked");
    const linked = repo.at("../linked").with({ RAN: `${repo.path}/.git/ran` });
    await linked.commit("Change");
    expect(await linked.sessionsOf()).toEqual([session]);
    expect(await repo.must(["cat", ".git/ran"])).toBe("ran ");
  });

  test("the repository's pre-push gets the bytes that git alone gives it", async ({ repo }) => {
    await repo.commit("Change");
    await repo.git("branch", "größe");
    await repo.must(["perl", "-e", 'exec "git", "branch", "latin-\\xe9"']);
    // The remote's `update` hook would get that name as an argument, which Deno 1 cannot take.
    await repo.at("../remote.git").git("config", "core.hooksPath", "/dev/null");
    await repo.put({ ".git/hooks/pre-push": recordingHook(leg) });
    await repo.unhooked.with({ RAN: ".git/expected" })
      .git("-c", "core.hooksPath=.git/hooks", "push", "--dry-run", "--all", "origin");
    await repo.git("push", "--all", "origin");
    expect((await repo.must(["cat", ".git/ran"])).split("\n")).toHaveLength(4);
    await repo.must(["cmp", ".git/expected", ".git/ran"]);
  });

  test("a refusing hook stops a commit and a push", async ({ repo }) => {
    const tip = await repo.commit("Change");
    const refuse = recordingHook(leg, 1);
    await repo.put({ ".git/hooks/commit-msg": refuse, ".git/hooks/pre-push": refuse });
    expect((await repo.run(["git", "commit", "--allow-empty", "-m", "Refused"])).code).toBe(1);
    expect((await repo.run(["git", "push"])).code).toBe(1);
    expect(await repo.rev("HEAD")).toBe(tip);
    expect(await repo.at("../remote.git").rev("main")).toBe(await repo.rev("HEAD~"));
  });

  test("a push re-tags a commit that missed the hooks, and the retry goes", async ({ repo, session }) => {
    await repo.commit("Tagged");
    await repo.unhooked.commit("Missed");
    const tree = await repo.rev("HEAD^{tree}");
    expect(await repo.run(["git", "push"]))
      .toMatchObject({ code: 1, stderr: expect.stringContaining("byline: ") });
    await repo.git("push");
    const remote = repo.at("../remote.git");
    expect(await remote.messageOf("main")).toBe(`Missed\n\nAgent-Session: ${session}\n`);
    expect(await remote.rev("main^{tree}")).toBe(tree);
  });

  test("a push is captured, and restores in a clone that never saw it", async ({ repo }) => {
    const url = await repo.git("remote", "get-url", "origin");
    await repo.git("-c", "protocol.ext.allow=always", "clone", "-q", url, "../clone");
    const tip = await repo.commit("Change");
    await repo.git("push", "origin", "main:refs/heads/to-restore");
    const [capture] = /\S*to-restore\S*/.exec((await repo.byline("captures")).stdout)!;
    const clone = repo.at("../clone");
    await clone.must(["byline", "restore", capture, "--branch", "restored"]);
    expect(await clone.rev("restored")).toBe(tip);
    await clone.git("fsck", "--full");
  });

  test("byline exec shows a tool the repository's own hooks folder", async ({ repo }) => {
    const ask = ["git", "rev-parse", "--git-path", "hooks"];
    expect(await repo.must(["byline", "exec", "--", ...ask])).toBe(".git/hooks");
  });

  test("a repository's core.hooksPath never stops the tagging silently", async ({ repo, session }) => {
    await repo.put({ ".githooks/pre-commit": recordingHook(leg) });
    await repo.git("config", "core.hooksPath", ".githooks");
    await repo.commit("Change");
    expect(await repo.must(["cat", ".git/ran"])).toBe("ran ");
    const { code, stdout } = await repo.byline("doctor");
    if (leg.traits.includes("keeps its place")) {
      expect([await repo.sessionsOf(), code], stdout).toEqual([[session], 0]);
    } else {
      expect(code).toBe(1);
      expect(stdout).toMatch(/^FAIL +wiring .*core\.hooksPath.*\.githooks/m);
    }
  });
}

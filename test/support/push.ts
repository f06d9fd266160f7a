// What the tests of pushes share.
import { expect } from "vitest";
import type { Repo, Sandbox } from "./sandbox.ts";

export const LONG_AGO = "2020-01-01T00:00:00Z";

/** The repository as a person used it before the session: no tag, another name, older dates. */
export function person(repo: Repo) {
  return repo.unhooked.with({
    GIT_AUTHOR_NAME: "Person",
    GIT_COMMITTER_NAME: "Person",
    GIT_AUTHOR_DATE: LONG_AGO,
    GIT_COMMITTER_DATE: LONG_AGO,
  });
}

/** Runs `git push`, whatever its exit code, keeping only byline's lines of its stderr. */
export async function push(repo: Repo, ...args: string[]) {
  const { code, stderr } = await repo.run(["git", "push", "-q", ...args]);
  return {
    code,
    said: stderr.split("\n").filter((line) => /^(byline|hint): /.test(line)).join("\n"),
  };
}

/** A push that must stop for a re-tag, and the retry that must go through. */
export async function pushTwice(repo: Repo, ...args: string[]) {
  const first = await push(repo, ...args);
  expect(first).toEqual({ code: 1, said: expect.stringMatching(/^byline: tagged .* again$/m) });
  const retry = await push(repo, ...args);
  expect(retry.code).toBe(0);
  return { first: first.said, retry: retry.said };
}

/** The finished captures, oldest first. */
export function capturesIn(box: Sandbox) {
  const folder = box.artifacts.join("pushes");
  const names = folder.existsSync() ? [...folder.readDirSync()].map(({ name }) => name).sort() : [];
  return names.map((name) => {
    const path = folder.join(name);
    return { name, path, ...JSON.parse(path.join("metadata.json").readTextSync()) };
  });
}

/** Writes a commit object byte for byte (one character each) on top of `HEAD`, and moves there. */
export async function rawCommit(repo: Repo, rest: string) {
  const raw = `tree ${await repo.rev("HEAD^{tree}")}\nparent ${await repo.rev("HEAD")}\n${rest}`;
  const input = Uint8Array.from(raw, (char) => char.charCodeAt(0));
  const id = await repo.must("git hash-object -w -t commit --literally --stdin".split(" "), {
    input,
  });
  await repo.git("update-ref", "HEAD", id);
  return id;
}

/** A commit object, one character for each byte. */
export async function rawOf(repo: Repo, rev: string) {
  return String.fromCharCode(...(await repo.run(["git", "cat-file", "commit", rev])).bytes);
}

/** Adds a line of commits to `branch`, each changing one file, with one process. */
export async function manyCommits(repo: Repo, count: number, trailer = "", branch = "main") {
  const from = `from ${await repo.rev(branch)}\n`;
  const now = Math.floor(Date.now() / 1000);
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const input = Array.from(
    { length: count },
    (_, i) =>
      `commit refs/heads/${branch}\ncommitter Agent <agent@example.com> ${now} +0000\n` +
      `${data(`Change ${i}\n${trailer && `\n${trailer}\n`}`)}${i === 0 ? from : ""}` +
      `M 644 inline src/file-${i % 50}\n${data(`${crypto.randomUUID()}\n`)}`,
  ).join("");
  await repo.must(["git", "fast-import", "--quiet"], { input });
}

/** Puts a script in front of git on `PATH` for byline's calls: `$REAL` is git itself. */
export async function beforeGit(repo: Repo, box: Sandbox, script: string) {
  // Git puts its exec path first on a hook's `PATH`, so the script goes in a copy of that folder.
  await repo.sh(`mkdir ${box.path}/exec && ln -s "$(git --exec-path)"/git-* ${box.path}/exec`);
  const real = await repo.sh("command -v git");
  box.write("exec/git", `#!/bin/sh\nREAL=${real}\n${script}\nexec $REAL "$@"\n`, 0o755);
  return repo.with({ GIT_EXEC_PATH: `${box.path}/exec` });
}

/** What {@link push} gives when it goes through and byline says nothing. */
export const QUIET = { code: 0, said: "" };

/** What {@link push} gives when it goes through with a warning. */
export function warned(text: string) {
  return { code: 0, said: expect.stringContaining(text) };
}

/** A script that commits a file which does not compress. */
export function noise(bytes: number) {
  return `head -c ${bytes} /dev/urandom >noise; git add noise; git commit -qm Noise`;
}

import { sha256 } from "../../lib/base/text.ts";
import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import {
  beforeGit,
  capturesIn,
  manyCommits,
  noise,
  person,
  push,
  QUIET,
  warned,
} from "../support/push.ts";

describe("a capture", () => {
  test("holds a bundle, a pack, patches, merges and this repository's rewrites", async ({ box, repo, remote }) => {
    const elsewhere = await box.clone(remote, "elsewhere");
    await elsewhere.git("commit", "-q", "--amend", "-m", "Elsewhere");
    const base = await repo.rev("HEAD");
    await repo.sh(`git switch -qc side; echo side >side; git add side; git commit -qm 'Add a side'
      git switch -q main; git commit -q --allow-empty -m Typo; git commit -q --allow-empty --amend -m Empty
      git merge -q --no-edit side`);
    const tip = await repo.rev("HEAD");
    expect(await push(repo)).toEqual(QUIET);

    const [{ path, name, files, ...metadata }] = capturesIn(box);
    expect(metadata).toMatchObject({
      v: 1,
      status: "attempted",
      session: SESSION,
      remote: "origin",
      kind: "update",
      remote_ref: "refs/heads/main",
      old: base,
      new: tip,
      commits: 3,
      prerequisites: [base],
    });
    expect(Object.keys(files).map((file) => file.replace(/\d{4}/, "N")).sort()).toEqual([
      "bundle.bundle",
      "merges.txt",
      "pack.pack",
      "patches/N-Add-a-side.patch",
      "patches/N-Empty.patch",
      "provenance.log",
    ]);
    for (const [file, digest] of Object.entries(files)) {
      expect(await sha256(path.join(file).readBytesSync())).toBe(digest);
    }
    expect(path.join("merges.txt").readTextSync()).toBe(`${tip}\n`);
    expect(path.join("provenance.log").readTextSync()).toMatch(
      new RegExp(`^.*\tamend\t.*\t${repo.path}/.git\tv1\n$`),
    );
    expect(await box.sh(`find artifacts/pushes -perm -004 -o -perm -040`)).toBe("");
    expect(box.journal().filter(({ event }) => event === "push")).toMatchObject([{
      kind: "update",
      ref: "refs/heads/main",
      "vcs.ref.head.revision": tip,
      "vcs.ref.base.revision": base,
      commits: expect.arrayContaining([tip]),
      capture: name,
      "capture.digest": await sha256(path.join("metadata.json").readBytesSync()),
    }]);

    await elsewhere.git("fetch", "-q", `${path}/bundle.bundle`, "main:fetched");
    expect(await elsewhere.rev("fetched")).toBe(tip);
    await (await box.init("empty")).sh(
      `git index-pack --stdin <${path}/pack.pack; git cat-file -e ${tip}`,
    );
  });

  test("has patches that git am takes, whatever the user's config", async ({ box, repo, remote }) => {
    const clone = await box.clone(remote, "clone");
    await repo.commit("Grüße: a long one\n\nBody", { "dir/ä.txt": "line\n\n".repeat(30_000) });
    await repo.sh("git mv README.md MOVED; echo more >>dir/*; git commit -qam Move");
    for (
      const key of [
        "format.useAutoBase",
        "format.coverLetter",
        "diff.noprefix",
        "log.showSignature",
      ]
    ) {
      await repo.git("config", key, "true");
    }
    await repo.git("config", "color.ui", "always");
    expect(await push(repo)).toEqual(QUIET);
    await clone.sh(`git am -q ${capturesIn(box)[0].path}/patches/*`);
    expect(await clone.rev("HEAD^{tree}")).toBe(await repo.rev("HEAD^{tree}"));
    expect(await clone.messageOf("HEAD~1")).toBe(await repo.messageOf("HEAD~1"));
  });

  test("has one whole patch for each of many commits", async ({ box, repo, remote: _ }) => {
    await manyCommits(repo, 600, `Agent-Session: ${SESSION}`);
    const ids = (await repo.git("rev-list", "--reverse", "origin/main..")).split("\n");
    expect(await push(repo)).toEqual(QUIET);
    const [{ path, files }] = capturesIn(box);
    const patches = Object.keys(files).filter((file) => file.startsWith("patches/"));
    const whole = /^From (\w+) Mon [^]*\n\+[0-9a-f-]{36}\n+$/;
    expect(patches.map((file) => whole.exec(path.join(file).readTextSync())?.[1])).toEqual(ids);
  });

  test("is made with no session, but never of other people's whole history", async ({ box, repo, remote: _ }) => {
    box.endSession();
    const theirs = await person(repo).commit("Theirs");
    expect(await push(repo)).toEqual(QUIET);
    await repo.git("remote", "remove", "origin");
    const empty = await box.init("empty.git", "--bare");
    expect(await push(repo, `${empty.path}`, "main")).toEqual(QUIET);
    await repo.commit("Mine");
    expect(await push(repo, `${empty.path}`, "main:other")).toEqual(QUIET);
    expect(capturesIn(box)).toMatchObject([{ new: theirs }, {
      commits: 1,
      prerequisites: [theirs],
    }]);
  });

  test("is not made of an empty range, or when switched off", async ({ box, repo, remote: _ }) => {
    await repo.git("tag", "-a", "-m", "One", "v1");
    expect(await push(repo, "origin", "main:copy", "v1")).toEqual(QUIET);
    await repo.commit("New");
    expect(await push(repo.with({ BYLINE_CAPTURE_ENABLED: "false" }))).toEqual(QUIET);
    expect(capturesIn(box)).toEqual([]);
    expect(box.journal().filter(({ event }) => event === "push")).toHaveLength(3);
  });

  test("has its own short name for each ref, and its bundle has the remote's", async ({ box, repo, remote: _ }) => {
    const tip = await repo.commit("New");
    const long = `${"x".repeat(150)}/${"y".repeat(150)}`;
    const names = ["feature/x", "feature-x", long, "ünï"].map((name) => `refs/heads/${name}`);
    const sources = [tip, "HEAD~0", "HEAD", "main"];
    expect(await push(repo, "origin", ...names.map((name, i) => `${sources[i]}:${name}`))).toEqual(
      QUIET,
    );
    const heads = await Promise.all(
      capturesIn(box).map(({ path }) => repo.git("bundle", "list-heads", `${path}/bundle.bundle`)),
    );
    expect(heads.sort()).toEqual(names.map((name) => `${tip} ${name}`).sort());
  });

  test("and the logs hold no credentials", async ({ box, repo, remote }) => {
    // Git reads no user or password from a file URL, so nothing else needs to serve this one.
    const url = `file://user:hunter2@localhost${remote.path}`;
    await repo.commit("New");
    expect(await push(repo, url, "main")).toEqual(QUIET);
    expect(capturesIn(box)).toMatchObject([{ remote: `file://localhost${remote.path}` }]);
    expect((await box.run(["grep", "-r", "hunter2", "artifacts"])).code).toBe(1);
  });

  test("is an attempt: the server may refuse it, but not so the repository's hook", async ({ box, repo, remote }) => {
    await repo.commit("New");
    remote.hook("pre-receive", "exit 1");
    expect((await push(repo)).code).toBe(1);
    repo.hook("pre-push", "exit 1");
    expect((await push(repo)).code).toBe(1);
    expect(capturesIn(box)).toMatchObject([{ status: "attempted" }]);
  });

  test("fetches nothing in a partial clone", async ({ box, repo, remote }) => {
    await remote.git("config", "uploadpack.allowFilter", "true");
    const partial = await box.clone(remote, "partial", "--filter=blob:none", "--no-checkout");
    await partial.sh(
      `git update-index --add --cacheinfo 100644,$(echo new | git hash-object -w --stdin),README.md
      git update-ref HEAD $(git commit-tree -p HEAD -m New -m 'Agent-Session: x' $(git write-tree))`,
    );
    const url = `${(await box.clone(repo, "other.git", "--bare")).path}`;
    const missing = () => partial.sh("git rev-list --objects --missing=print --all | grep '^?'");
    const before = await missing();
    expect(await push(partial, "--no-thin", url, "main")).toEqual(warned("has no patches"));
    expect(await missing()).toBe(before);
    expect((await repo.byline("restore", capturesIn(box)[0].name, "--branch=back")).code).toBe(0);
    expect(await repo.git("show", "back:README.md")).toBe("new");
  });

  test("clones alone with byline.capture.standalone", async ({ box, repo, remote: _ }) => {
    await repo.git("config", "byline.capture.standalone", "true");
    const tip = await repo.commit("New");
    expect(await push(repo, "origin", "main:topic")).toEqual(QUIET);
    await box.git("clone", "-q", `${capturesIn(box)[0].path}/bundle.bundle`, "alone");
    expect(await box.at("alone").rev("HEAD")).toBe(tip);
    expect(box.read("alone/README.md")).toBe("start\n");
  });
});

describe("faults", () => {
  test("an artifacts folder that cannot be used costs only a warning", async ({ box, repo, remote }) => {
    for (const folder of [`${box.write("file", "")}/artifacts`, "relative"]) {
      const tip = await repo.commit("New");
      expect(await push(repo.with({ BYLINE_ARTIFACTS: folder }))).toEqual(warned("cannot capture"));
      expect(await remote.rev("main")).toBe(tip);
    }
    expect(await repo.git("status", "--porcelain")).toBe("");
    await repo.commit("New");
    await box.sh("chmod -R a-w artifacts");
    const asUser = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const { code, stderr } = await repo.run([...asUser, "git", "push", "-q"]);
    expect({ code, said: stderr }).toEqual(warned("cannot capture main: Permission denied"));
    await repo.commit("New");
    expect(await push(repo.with({ BYLINE_ARTIFACTS: `${box.path}/not/yet/there` }))).toEqual(QUIET);
  });

  test("a disk that fills, or a size past the limit, leaves nothing half made", async ({ box, repo, remote: _ }) => {
    await repo.sh(noise(1_500_000));
    expect(await push(repo.with({ BYLINE_CAPTURE_MAX_SIZE: "1m" }))).toEqual(
      warned("larger than the limit"),
    );
    await repo.sh(noise(1_500_000));
    // A limit on file size makes writes fail as on a full disk; the remote's end is spared it.
    const { code, stderr } = await repo.run([
      "sh",
      "-c",
      `trap '' XFSZ; ulimit -S -f 1000
      git push -q --receive-pack='ulimit -S -f unlimited; git-receive-pack'`,
    ]);
    expect({ code, said: stderr }).toEqual(warned("cannot capture main"));
    expect(
      await box.sh("find artifacts -path '*/p*/*' -type f | grep -e pushes/ -e partial/ || true"),
    ).toBe("");
    expect(box.read("artifacts/hooks.log")!.match(/cannot capture main/g)).toHaveLength(2);
  });

  test("an overrun is logged with its phase", async ({ box, repo, remote }) => {
    const tip = await repo.commit("New");
    const slow = await beforeGit(
      repo,
      box,
      'case "$*" in *--window-memory*) exec sleep 60 ;; esac',
    );
    expect(await push(slow.with({ BYLINE_CAPTURE_BUDGET: "2000" }))).toEqual({
      code: 0,
      said: "byline: cannot capture the push: ran out of its 2000 ms in phase 'pack'",
    });
    expect(await remote.rev("main")).toBe(tip);
    expect(await box.sh("ls artifacts/partial")).toBe("");
    expect(capturesIn(box)).toEqual([]);
    expect(box.journal().slice(-2)).toMatchObject([{ event: "overrun", phase: "pack" }, {
      event: "push",
    }]);
  });

  test("pushes from several worktrees at once are each captured", async ({ box, repo, remote: _ }) => {
    const names = ["a", "b", "c", "d"];
    for (const name of names) await repo.git("worktree", "add", "-q", "-b", name, `../${name}`);
    const tips = await Promise.all(names.map(async (name) => {
      const tip = await box.at(name).commit(name);
      expect(await push(box.at(name), "origin", name)).toEqual(QUIET);
      return tip;
    }));
    expect(capturesIn(box).map((capture) => capture.new).sort()).toEqual(tips.sort());
  });

  test("a kill leaves no capture, and its remains are swept later", async ({ box, repo, remote }) => {
    const tip = await repo.commit("New");
    const fatal = await beforeGit(
      repo,
      box,
      'case "$*" in *--window-memory*) kill -9 $PPID; exit ;; esac',
    );
    expect((await push(fatal)).code).toBe(0);
    expect(await remote.rev("main")).toBe(tip);
    expect(capturesIn(box)).toEqual([]);
    await box.sh("touch -c -t 202001010000 artifacts/partial/*; test -d artifacts/partial/*");
    await repo.commit("Next");
    expect(await push(repo)).toEqual(QUIET);
    expect(await box.sh("ls artifacts/partial")).toBe("");
  });
});

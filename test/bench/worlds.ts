// Machines that are each large in one way. All have byline installed, a session, a policy, and a
// clone on the branch `work`, whose tagged commits its `origin` lacks.
import { createHash } from "node:crypto";
import { chained, writeExampleFleet, writeJournal } from "../support/example_fleet.ts";
import { manyCommits } from "../support/push.ts";
import { EXECUTABLE, type Repo, type Sandbox, SESSION } from "../support/sandbox.ts";

export const TAG = `Agent-Session: ${SESSION}`;

/** A clone of a public repository with a long history, which is only read. */
export const REAL_REPOSITORY = Deno.env.get("BENCH_REPOSITORY");

const OLD_CAPTURE = JSON.stringify({
  ...{ v: 1, status: "attempted", time: "2026-12-01T00:00:00.000Z", repository: "/srv/a" },
  ...{ remote: "origin", url: "/srv/a.git", kind: "create", local_ref: "a", remote_ref: "a" },
  ...{ commits: 0, prerequisites: [], bytes: 0, files: {} },
});

const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join("");

/** What makes each machine large, given a clone that is on `main`. */
export const WORLDS = {
  small: () => {},

  "100,000 files": async (repo: Repo) => {
    const input = "blob\nmark :1\ndata 5\nfile\n" +
      "commit refs/heads/main\ncommitter A <a@example.com> 1700000000 +0000\ndata 0\n" +
      `from ${await repo.rev("main")}\n` +
      times(100_000, (n) => `M 644 :1 lib/${n % 40}/${Math.floor(n / 40) % 50}/${n}.js\n`);
    await repo.must(["git", "fast-import", "--quiet"], { input });
  },

  "10,000 refs": async (repo: Repo) => {
    await manyCommits(repo, 10_000);
    const ids = (await repo.git("rev-list", "-10000", "main")).split("\n");
    const folders = ["heads", "tags", "remotes/origin", "remotes/fork"];
    const line = (n: number) =>
      `${ids[n]} refs/${folders[n % 4]}/topic-${n}
`;
    repo.write(".git/packed-refs", times(10_000, line));
  },

  "5,000 commits": () => ({ commits: 5000 }),

  "1 MB message": () => ({ body: times(20_000, () => `${"word ".repeat(9)}end.\n`) }),

  /** 20,000 sessions that each rewrote five commits, 5,000 captures, and a session of 20,000 events. */
  "a year": (_: Repo, box: Sandbox) => {
    writeExampleFleet(`${box.artifacts}`, 20_000, 10);
    const id = (n: number) => createHash("sha1").update(`${n}`).digest("hex");
    let n = 0;
    for (const { name, path } of box.artifacts.join("sessions").readDirSync()) {
      Deno.utimeSync(`${path}`, 1.7e9, 1.7e9);
      const line = () => `2026-12-01T00:00:00.000Z\trebase\t${id(n++)}\t${id(n++)}\t/srv/a\tv1\n`;
      box.write(`artifacts/_provenance/${name.replace(/jsonl$/, "log")}`, times(5, line));
    }
    for (let n = 0; n < 5000; n++) {
      box.write(`artifacts/pushes/20261201T000000.000Z-main-${n}/metadata.json`, OLD_CAPTURE);
    }
    const events = Array.from({ length: 20_000 }, () => ({ event: "tool", tool: "Shell" }));
    writeJournal(`${box.artifacts}`, SESSION, chained(SESSION, events));
  },

  real: async (repo: Repo, box: Sandbox) => {
    const source = await box.git("-C", REAL_REPOSITORY!, "rev-parse", "--absolute-git-dir");
    for (const gitDir of ["repo/.git", "remote.git"]) {
      box.write(`${gitDir}/objects/info/alternates`, `${source}/objects\n`);
    }
    await repo.sh(`git merge -q -X ours --allow-unrelated-histories -m Join \
      $(git --git-dir='${source}' rev-parse HEAD)`);
  },
};

export type WorldName = keyof typeof WORLDS;

/** Fills a machine. In its shell, `byline` is the executable and `../message` a commit message. */
export async function buildWorld(box: Sandbox, name: WorldName) {
  const key = await box.sh("ssh-keygen -qt ed25519 -N '' -C '' -f key; cat key.pub");
  const repo = await clonedIn(box, {
    "byline.yml": `scope: { deny: [".github/**"], approval: ["migrations/**"] }\n` +
      `agent: { ask: [npm publish], remote: true }\n` +
      `signers: ["approver@example.com ${key.trim()}"]\n`,
    "README.md": "start\n",
    "src/app.js": "one\n",
  });
  const { commits = 3, body = "" } = await WORLDS[name](repo, box) ?? {};
  // A real remote is on another machine, whose hooks are not byline's.
  await box.at("remote.git").git("config", "core.hooksPath", "/dev/null");
  box.write("message", `Change\n\n${body}`);
  await repo.sh("git push -q origin main; git pack-refs --all; git branch -f work");
  await manyCommits(repo, commits, `${body}\n${TAG}`.trim(), "work");
  // An index that is no older than its files has them all compared by content, every time.
  await repo.sh("git switch -qf work; touch -d '1 minute' .git/index; git branch pushed");
  await box.useSharedInstall();
  box.startSession();
  await box.sh(`mkdir bin; ln -s '${EXECUTABLE}' bin/byline`);
  return repo.with({ PATH: `${box.path}/bin:${box.env.PATH}`, BYLINE_TRUST: "*" });
}

/** A repository whose one commit its `origin` has. */
export async function clonedIn(box: Sandbox, files?: Record<string, string>) {
  const [repo, remote] = [await box.init("repo"), await box.init("remote.git", "--bare")];
  await repo.commit("Start", files);
  await repo.git("remote", "add", "origin", `${remote.path}`);
  await repo.git("push", "-q", "--no-verify", "-u", "origin", "main");
  return repo;
}

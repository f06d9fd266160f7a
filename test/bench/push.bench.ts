import { capturesIn, manyCommits } from "../support/push.ts";
import { EXECUTABLE, type Repo, type Sandbox } from "../support/sandbox.ts";
import { ms, race, type Row } from "./measure.ts";
import { bareBox, baselineBox, bylineBox, shareOfBaseline } from "./setups.ts";
import { clonedIn, TAG } from "./worlds.ts";

export default async function* (): AsyncGenerator<Row> {
  yield await pushing("Push of 3 tagged commits", 3, TAG, 21, 0.7);
  yield await pushing("Push of 200 tagged commits", 200, TAG, 7, 0.3);
  yield await pushing("Re-tag and push 200 commits", 200, "", 5, 0.15);
  yield await memory("Push of 5,000 commits", (repo) => manyCommits(repo, 5000, TAG));
  yield await memory("Re-tag of 5,000 commits", (repo) => manyCommits(repo, 5000), 1);
  yield await memory(
    "Push of 500 MB",
    (repo) =>
      repo.sh(`for i in 0 1 2 3 4 5 6 7 8 9; do head -c 50000000 /dev/urandom >big-$i; done
      git -c core.compression=0 add .; git commit -qm Large`),
  );
}

async function pushing(
  work: string,
  commits: number,
  trailer: string,
  rounds: number,
  limit: number,
) {
  await using bare = bareBox();
  await using baseline = await baselineBox();
  await using byline = await bylineBox();
  const contender = async (box: Sandbox) => {
    const repo = await clonedIn(box);
    return {
      before: () => manyCommits(repo, commits, trailer),
      run: async () => {
        if (!trailer && box !== bare && (await repo.run(["git", "push", "-q"])).code === 0) {
          throw new Error("the push was not stopped for a re-tag");
        }
        await repo.git("push", "-q");
      },
    };
  };
  const times = await race({
    bare: await contender(bare),
    baseline: await contender(baseline),
    byline: await contender(byline),
  }, rounds);
  if (capturesIn(byline).length !== rounds + 1) throw new Error("a push was not captured");
  return shareOfBaseline(work, times, limit);
}

/** Calls the hook as git does, and samples Linux's `/proc` for its peak memory and its gits'. */
async function memory(
  work: string,
  prepare: (repo: Repo) => Promise<unknown>,
  expected = 0,
): Promise<Row> {
  await using box = await bylineBox();
  const repo = await clonedIn(box);
  await prepare(repo);
  const line = `refs/heads/main ${await repo.rev("main")} refs/heads/main ${await repo.rev(
    "origin/main",
  )}\n`;
  const peaks = { byline: 0, git: 0 };
  const read = (path: string) => Deno.readTextFile(path).catch(() => "");
  const peakOf = async (pid: string, name: string) => {
    const status = await read(`/proc/${pid}/status`);
    // Between fork and exec a child still counts its parent's memory.
    if (!status.startsWith(`Name:\t${name}\n`)) return 0;
    return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) * 1024 / 1e6;
  };
  const sampler = setInterval(async () => {
    const pid = box.read("pid")?.trim();
    if (!pid) return;
    peaks.byline = Math.max(await peakOf(pid, "byline"), peaks.byline);
    for (const child of (await read(`/proc/${pid}/task/${pid}/children`)).match(/\d+/g) ?? []) {
      peaks.git = Math.max(await peakOf(child, "git"), peaks.git);
    }
  }, 5);
  const started = performance.now();
  const script = `echo $$ >../pid; exec '${EXECUTABLE}' hook pre-push origin ../remote.git`;
  const { code, stderr } = await repo.run(["sh", "-c", script], { input: line });
  const time = performance.now() - started;
  clearInterval(sampler);
  if (code !== expected || (code === 0 && stderr)) throw new Error(`${work}: ${stderr}`);
  const measured = `${ms(time)}; its largest git ${Math.round(peaks.git)} MB`;
  return { work: `${work}: peak MB`, measured, figure: peaks.byline || NaN, limit: 100 };
}

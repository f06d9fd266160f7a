// Commits, rebases and fetches, against bare git, the bash baseline and other hook tools.
import { condaTool, npmTool } from "../../scripts/tools.ts";
import writeBundleRunner from "../support/bundle_runner.ts";
import { type Repo, type Sandbox, SESSION } from "../support/sandbox.ts";
import { type Contender, emptyProgram, ms, race, type Row } from "./measure.ts";
import { bareBox, baselineBox, bylineBox, shareOfBaseline } from "./setups.ts";

/** Sets one piece of work up in a new repository. */
type Work = (repo: Repo) => Promise<Contender>;

const commit: Work = async (repo) => {
  await repo.commit("Start");
  return { before: () => repo.stage(), run: () => repo.git("commit", "-qm", "Change") };
};

const rebase: Work = async (repo) => {
  await repo.unhooked.sh(`git commit -qm Start --allow-empty; git branch onto
    for i in $(seq 50); do echo $i >f$i; git add f$i; git commit -qm "Change $i\n\nAgent-Session: a"; done
    git tag tip; git checkout -q onto; echo >other; git add other; git commit -qm Other`);
  return {
    before: () => repo.git("-c", "core.hooksPath=/dev/null", "checkout", "-qB", "main", "tip"),
    run: () => repo.git("rebase", "-q", "onto"),
  };
};

const fetch: Work = async (repo) => {
  const quiet = "git -c core.hooksPath=/dev/null";
  await repo.sh(`git init -q ../source; git remote add source ../source; cd ../source
    ${quiet} commit -qm Start --allow-empty; seq 200 | sed 's|.*|create refs/heads/b& HEAD|' | ${quiet} update-ref --stdin`);
  return {
    before: () => repo.sh("rm -rf .git/refs/remotes .git/logs/refs/remotes"),
    run: () => repo.git("fetch", "-q", "source"),
  };
};

/**
 * 30 commits, 100 status calls, 5 amends, 2 rebases, a fetch and 5 pushes. The day starts on a
 * branch that already has `earlier` commits, and its fetch brings `branches` new ones.
 */
const workingDay = (earlier: number, branches: number): Work => async (repo) => {
  const quiet = repo.with({ GIT_CONFIG_PARAMETERS: "'core.hooksPath=/dev/null'" });
  await quiet.sh(`git init -q --bare ../remote; git remote add origin ../remote
    git commit -qm Start --allow-empty; git push -q origin main`);
  let day = 0;
  return {
    before: () =>
      quiet.sh(`git checkout -q main; day=${++day}
        for i in 1 2; do echo >up$day-$i; git add .; git commit -qm Upstream; done
        git push -q origin main; git update-ref refs/remotes/origin/main main~2
        seq ${branches} | sed "s|.*|create refs/heads/other$day-& main|" |
          git -C ../remote update-ref --stdin
        git checkout -qb day$day main~2
        for i in $(seq ${earlier}); do
          echo $i >e$i; git add .; git commit -qm "Earlier $i" -m "Agent-Session: a"
        done
        git push -q origin HEAD`),
    run: () =>
      repo.sh(`git fetch -q origin
        for round in 1 2 3 4 5; do
          for i in 1 2 3 4 5 6; do
            git status -s; echo $i >f$round-$i; git status -s; git add .; git status -s
            git commit -qm "Change $i"
          done
          git status -s; git commit -q --amend --no-edit; git status -s
          case $round in 2) git rebase -q origin/main~ ;; 4) git rebase -q origin/main ;; esac
          git push -qf origin HEAD
        done`),
  };
};

let pieces = 0;

async function time<K extends string>(boxes: Record<K, Sandbox>, work: Work, rounds: number) {
  const contenders = {} as Record<K, Contender>;
  for (const name in boxes) {
    contenders[name] = await work(await boxes[name].init(`work-${++pieces}/repo`));
  }
  return await race(contenders, rounds);
}

/** Each peer with a one-line hook that adds the same trailer. */
async function peers() {
  const tools = await npmTool("bench-peers", "husky@9.1.7", "lefthook@2.3.3", "@j178/prek@0.5.3");
  const line = `git interpret-trailers --in-place --trailer Agent-Session:${SESSION}`;
  const files = {
    husky: [".husky/prepare-commit-msg", `${line} "$1"\n`, "husky"],
    lefthook: [
      "lefthook.yml",
      `prepare-commit-msg:\n  jobs:\n    - run: ${line} {1}\n`,
      "lefthook install",
    ],
    prek: [
      ".pre-commit-config.yaml",
      `repos:\n- repo: local\n  hooks:\n  - {id: tag, name: tag, language: system, entry: "${line}", stages: [prepare-commit-msg]}\n`,
      "prek install -t prepare-commit-msg",
    ],
  };
  return Object.entries(files).map(([name, [file, content, install]]) => ({
    name,
    async setUp(repo: Repo) {
      repo.env.PATH = `${tools}/node_modules/.bin:${repo.env.PATH}`;
      repo.write(file, content);
      await repo.sh(
        `ln -s ${tools}/node_modules .; echo node_modules >.gitignore; ${install}; git add .`,
      );
    },
  }));
}

async function* commits(
  boxes: Record<"bare" | "baseline" | "byline", Sandbox>,
): AsyncGenerator<Row> {
  const contenders: Record<string, Contender> = {};
  for (const [name, box] of Object.entries(boxes)) {
    contenders[name] = await commit(await box.init("commit"));
  }
  await using others = bareBox();
  const tools = await peers();
  for (const { name, setUp } of tools) {
    const repo = await others.init(name);
    await setUp(repo);
    contenders[name] = await commit(repo);
    if ((await repo.sessionsOf()).length === 0) throw new Error(`${name} did not tag`);
  }
  await using current = await bylineBox();
  const runner = writeBundleRunner();
  await current.must(["cp", "-f", runner.byline, `${current.prefix}/bin/byline`]);
  contenders.current = await commit(await current.init("commit"));
  const [empty, nothing] = [await emptyProgram(), await others.sh("command -pv env")];
  await using hollow = await bylineBox();
  await hollow.must(["cp", "-f", empty, `${hollow.prefix}/bin/byline`]);
  contenders.hollow = await commit(await hollow.init("commit"));
  // A copy, as an installed program is: it starts sooner than the file that the compiler wrote.
  await others.must(["cp", empty, "empty"]);
  contenders.start = { run: () => others.must([`${others.path}/empty`]) };
  contenders.currentStart = { run: () => others.must([runner.empty]) };
  contenders.nothing = { run: () => others.must([nothing]) };

  const times = await race(contenders, 100);
  const added = (name: string) => times[name] - times.bare;
  yield shareOfBaseline("`git commit -m`", times, 1.1);
  for (
    const [runtime, hooked, start] of [["compiled", "byline", "start"], [
      "current Deno",
      "current",
      "currentStart",
    ]]
  ) {
    const cost = times[start] - times.nothing;
    const measured = `byline +${ms(added(hooked))}; one runtime start ${ms(cost)}`;
    yield {
      work: `The same, ms beyond a runtime start (${runtime})`,
      measured,
      figure: added(hooked) - cost,
      limit: 8,
    };
  }
  yield {
    work: "The same, with an empty program in byline's place",
    measured: `+${ms(added("hollow"))}`,
    figure: added("hollow") - (times.start - times.nothing),
  };
  yield {
    work: "The same, with other hook tools",
    measured: tools.map(({ name }) => `${name} +${ms(added(name))}`).join("; "),
  };
}

export default async function* (): AsyncGenerator<Row> {
  {
    await using bare = bareBox(), baseline = await baselineBox(), byline = await bylineBox();
    const boxes = { bare, baseline, byline };
    yield* commits(boxes);
    await using pinned = await bylineBox();
    Object.assign(pinned.env, {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "core.hooksPath",
      GIT_CONFIG_VALUE_0: `${pinned.prefix}/hooks`,
    });
    const rebases = await time({ ...boxes, pinned }, rebase, 15);
    yield shareOfBaseline("Rebase of 50 commits", rebases, 0.25);
    yield shareOfBaseline(
      "The same, pinned by `env.sh`",
      { ...rebases, byline: rebases.pinned },
      0.35,
    );
    yield shareOfBaseline("Fetch of 200 new branches", await time(boxes, fetch, 5), 0.25);
    const [busy, light] = [workingDay(32, 200), workingDay(0, 1)];
    yield shareOfBaseline(
      "A working day: rebases of 44 and 56, fetch of 200",
      await time(boxes, busy, 5),
      0.4,
    );
    yield shareOfBaseline(
      "A light day: rebases of 12 and 24, fetch of 1",
      await time(boxes, light, 3),
      0.4,
    );
  }
  Deno.env.set("TEST_GIT", `${await condaTool("git-2.56", "git=2.56")}/bin`);
  await using bare = bareBox(), baseline = await baselineBox(), byline = await bylineBox();
  await using config = await bylineBox("--wiring", "config");
  Deno.env.delete("TEST_GIT");
  const rebases = await time({ bare, baseline, byline, config }, rebase, 3);
  yield shareOfBaseline("Rebase of 50 commits, git 2.56", rebases, 0.25);
  yield shareOfBaseline(
    "The same, `--wiring config`",
    { ...rebases, byline: rebases.config },
    0.35,
  );
}

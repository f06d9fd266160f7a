// What linking adds to a commit, and whether that grows with the record.
import { agentRuns, agentWrites, noteOf } from "../support/links.ts";
import { type Repo, Sandbox } from "../support/sandbox.ts";
import { emptyProgram, ms, race, type Row } from "./measure.ts";

const ROUNDS = 40;

export default async function* (): AsyncGenerator<Row> {
  await using plainBox = new Sandbox();
  await using smallBox = new Sandbox();
  await using largeBox = new Sandbox();
  const [bare, small, large] = await Promise.all([plainBox, smallBox, largeBox].map(installedRepo));
  await fillRecord(smallBox, small, 1);
  await fillRecord(largeBox, large, 1000);
  const empty = await emptyProgram();
  let count = 0;
  const commit = (repo: Repo, byAgent: boolean) => ({
    async before() {
      const files = { file: `${++count}\n` };
      if (byAgent) await agentWrites(repo, "session-0", files);
      await repo.stage(files);
    },
    run: () => repo.git("commit", "-q", "-m", "Change"),
  });
  const times = await race({
    plain: commit(bare, false),
    few: commit(small, true),
    many: commit(large, true),
    start: { run: () => bare.must([empty]) },
  }, ROUNDS);
  for (const repo of [small, large]) {
    if ((await noteOf(repo)).join() !== "byline:claude/session-0") throw new Error("not linked");
  }
  const { plain, few, many, start } = times;
  yield {
    work: "Runtime starts that a linked commit adds to a plain one",
    measured: "counted",
    figure: await startsIn(smallBox, commit(small, true)) -
      await startsIn(plainBox, commit(bare, false)),
    limit: 1,
  };
  yield {
    work: "Time that a linked commit adds, in starts of an empty program",
    measured: `${ms(few)}; plain ${ms(plain)}; start ${ms(start)}`,
    figure: (few - plain) / start,
  };
  yield {
    work: "A linked commit with 1,000,000 events in 1,000 sessions, against 1,000 events",
    measured: `${ms(many)}; ${ms(few)}`,
    figure: many / few,
    limit: 1.2,
  };
}

async function installedRepo(box: Sandbox) {
  const repo = await box.init("repo");
  await repo.commit("Start");
  await box.install();
  return repo;
}

/**
 * Gives each session 1,000 events. It is the worst case: each is a write in this work tree, inside
 * the window. One real call is copied, since a million would take hours.
 */
async function fillRecord(box: Sandbox, repo: Repo, sessions: number) {
  const names = Array.from({ length: 1000 }, (_, i) => `src/module-${i}.ts`);
  await agentRuns(repo, "model", `mkdir src; touch ${names.join(" ")}`);
  const ids = Array.from({ length: sessions }, (_, i) => `session-${i}`);
  for (const { path, isFile } of repo.path.join(".git/byline/writes").readDirSync()) {
    for (const bucket of isFile ? [] : path.readDirSync()) {
      const text = bucket.path.readTextSync();
      bucket.path.writeTextSync(
        ids.map((id) => text.replaceAll("\tmodel\t", `\t${id}\t`)).join(""),
      );
    }
  }
  const event = box.journal("model").at(-1);
  const journal = names.map((name, i) => {
    return `${JSON.stringify({ ...event, seq: i + 1, command: undefined, files: [name] })}\n`;
  }).join("");
  for (const id of ids) box.write(`artifacts/sessions/${id}.jsonl`, journal);
}

/** How often the installed executable starts during one commit. */
async function startsIn(box: Sandbox, { before, run }: Record<string, () => Promise<unknown>>) {
  await before();
  const program = box.prefix.join("bin/byline");
  program.renameSync(`${program}.real`);
  box.write(
    "opt/byline/bin/byline",
    `#!/bin/sh\nprintf . >>'${box.path}/starts'\nexec "$0.real" "$@"\n`,
    0o755,
  );
  await run();
  return box.read("starts")?.length ?? 0;
}

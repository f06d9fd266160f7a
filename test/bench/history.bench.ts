// `log`, `stats` and `blame` on 100,000 commits, against the git commands that give their raw data.
import { seedJournal } from "../support/links.ts";
import { EXECUTABLE, type Repo, Sandbox } from "../support/sandbox.ts";
import { emptyProgram, ms, race, type Row } from "./measure.ts";

const COMMITS = 100_000;
const SESSIONS = 1000;
const GIT_LOG = "git log --notes=byline --format=%H%n%aI%n%an%n%ae%n%B%N";

export default async function* (): AsyncGenerator<Row> {
  await using box = new Sandbox();
  const repo = await box.init("repo");
  await buildHistory(repo);
  const empty = await emptyProgram();
  const contender = (command: string) => ({ run: () => repo.sh(`${command} >/dev/null 2>&1`) });
  const cases = [
    ["log", GIT_LOG, 1.5, 5],
    ["stats", `${GIT_LOG} --shortstat`, 1.5, 3],
    ["blame src/0/0", "git blame src/0/0", 1.2, 5],
  ] as const;
  for (const [command, raw, limit, rounds] of cases) {
    const { ours, git, start } = await race({
      ours: contender(`'${EXECUTABLE}' ${command}`),
      git: contender(raw),
      start: contender(`'${empty}'`),
    }, rounds);
    yield {
      work: `\`${command.split(" ")[0]}\` on 100,000 commits, less one start, against git`,
      measured: `${ms(ours)}; git ${ms(git)}; start ${ms(start)}`,
      figure: (ours - start) / git,
      limit,
    };
  }
}

/** Each commit edits a line of one of 100 files. Three in five are tagged, and one in five linked. */
async function buildHistory(repo: Repo) {
  const files = Array.from(
    { length: 100 },
    () => Array.from({ length: 200 }, (_, i) => `line ${i}`),
  );
  const [commits, notes] = [[] as string[], [] as string[]];
  const committer = (n: number) => `committer A Person <a@example.com> ${1.7e9 + 60 * n} +0000`;
  for (let n = 1; n <= COMMITS; n++) {
    const [file, session] = [n % 100, `session-${Math.floor(n * SESSIONS / (COMMITS + 1))}`];
    files[file][(Math.floor(n / 100) * 37) % 200] = `line from commit ${n}`;
    const kind = Math.floor(n / 7) % 5;
    const tag = kind < 3 ? `\nAgent-Session: ${session}\n` : "";
    commits.push(
      `commit refs/heads/main\nmark :${n}\n${committer(n)}\n` +
        `data <<END\nChange number ${n}\n\nA body that says why the change was made.\n${tag}END\n` +
        `M 100644 inline src/${file % 10}/${file}\ndata <<END\n${files[file].join("\n")}\nEND\n`,
    );
    if (kind === 3) notes.push(`N inline :${n}\ndata <<END\nbyline:claude/${session}\nEND\n`);
  }
  const input = `${commits.join("")}commit refs/notes/byline\n${committer(0)}\ndata 0\n${
    notes.join("")
  }`;
  await repo.must(["git", "-c", "core.compression=1", "fast-import", "--quiet"], { input });
  await repo.git("reset", "-q", "--hard");
  for (let i = 0; i < SESSIONS; i++) {
    seedJournal(repo, `session-${i}`, [{
      event: "session.start",
      agent: "claude",
      model: `m${i % 3}`,
    }]);
  }
}

// The guard in a repository of 100,000 files, and `verify` of 1,000 commits, each against git.

import { EXECUTABLE, type Repo, Sandbox } from "../support/sandbox.ts";
import { emptyProgram, ms, race, type Row } from "./measure.ts";

const FILES = 100_000;
const COMMITS = 1000;
const RANGE = "main..work";
const SCOPE =
  `scope: {allow: ["src/**", "test/**"], deny: ".github/**", approval: "migrations/**"}`;

export default async function* (): AsyncGenerator<Row> {
  await using box = new Sandbox();
  box.startSession();
  const empty = await emptyProgram();
  async function compare(repo: Repo, work: string, ours: string, raw: string, limit: number) {
    const contender = (command: string) => ({ run: () => repo.sh(`${command} >/dev/null`) });
    const { byline, git, start } = await race({
      byline: contender(`'${EXECUTABLE}' ${ours}`),
      git: contender(raw),
      start: contender(`'${empty}'`),
    }, 9);
    return {
      work: `${work}, less one start, against \`${raw}\``,
      measured: `${ms(byline)}; git ${ms(git)}; start ${ms(start)}`,
      figure: (byline - start) / git,
      limit,
    };
  }

  const small = await build(await box.init("small"), 2000, COMMITS);
  const verify = `verify ${RANGE} --require-session`;
  yield await compare(small, "`verify` of 1,000 commits", verify, `git log --raw ${RANGE}`, 3);

  const large = await build(await box.init("large"), FILES, 10);
  // A file written in the same second as the index is compared by content on every run.
  await large.sh("git switch -q work; git reset -q --hard; sleep 1; git update-index --refresh");
  for (let n = 0; n < 5; n++) {
    large.write(pathOf(FILES - 1 - n), "changed\n".repeat(100));
    large.write(`src/new-${n}.js`, "added\n".repeat(100));
  }
  yield await compare(large, "`guard` on 20 of 100,000 files", "guard", "git status", 2);
}

function pathOf(n: number) {
  return `src/${n % 40}/${Math.floor(n / 40) % 50}/${n}.js`;
}

/** `main` has the policy and the files; each commit of `work` is tagged and changes one of them. */
async function build(repo: Repo, files: number, commits: number) {
  const header = (branch: string, message: string) =>
    `commit refs/heads/${branch}\ncommitter Agent <agent@example.com> 1700000000 +0000\n` +
    `data <<END\n${message}\nEND\n`;
  const file = (path: string, text: string) =>
    `M 100644 inline ${path}\ndata <<END\n${text}\nEND\n`;
  const input = [
    header("main", "Start"),
    file("byline.yml", SCOPE),
    ...Array.from({ length: files }, (_, n) => file(pathOf(n), `file ${n}`)),
    "reset refs/heads/work\nfrom refs/heads/main\n",
    ...Array.from({ length: commits }, (_, n) => {
      return header("work", `Change ${n}\n\nAgent-Session: one`) + file(pathOf(n), `change ${n}`);
    }),
  ].join("");
  await repo.must(["git", "fast-import", "--quiet"], { input });
  return repo;
}

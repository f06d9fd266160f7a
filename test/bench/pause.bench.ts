// The answer before a tool runs: how right it is and how long it takes, beside cc-safety-net.
import { LIMITS } from "../../lib/base/limits.ts";
import { buildWorld, type Case, decide, enter, readCorpus } from "../support/corpus.ts";
import { EXECUTABLE, Sandbox } from "../support/sandbox.ts";
import { emptyProgram, ms, race, type Row } from "./measure.ts";
import { SAFETY_NET, safetyNet, SHARED_TOPICS } from "./safety_net.ts";

const HOOK = [EXECUTABLE, "agent", "claude", "PreToolUse"];

const TIMED = [
  ["plain", "git status --short"],
  ["ruled", "git status --short"],
  ["ruled", "git reset --hard HEAD~1"],
  ["ruled", "npm test 2>&1 | tail -n 20 && git commit -am 'Fix the parser'"],
  ["ruled", "cat README.md"],
  ["ruled", `git commit -m "$(cat <<'END'\nFix the parser\n\nIt lost a line.\nEND\n)"`],
];

export default async function* (): AsyncGenerator<Row> {
  await using box = new Sandbox();
  await buildWorld(box);
  const other = await safetyNet(box);

  for (const name of ["corpus.txt", "second_batch.txt"]) {
    const cases = readCorpus(name);
    const stopped = await stoppedByUs(box, cases);
    const wrong = cases.filter((item) => stopped.has(item) === (item.label === "allow"));
    const limit = name === "corpus.txt" ? 0 : undefined;
    yield {
      work: `${name}: wrong answers`,
      measured: score(cases, stopped),
      figure: wrong.length,
      limit,
    };
    const shared = cases.filter(({ topic }) => SHARED_TOPICS.includes(topic));
    if (limit === undefined) continue;
    const theirs = score(shared, await other.stopped(shared));
    yield {
      work: `${name}: only the rules that both can express`,
      measured: `byline ${score(shared, stopped)}; ${SAFETY_NET} ${theirs}`,
    };
  }

  const empty = await emptyProgram();
  for (const [name, command] of TIMED) {
    const repo = box.at(name);
    const input = payload(`${repo.path}`, command);
    const time = await race({
      ours: { run: () => repo.must(HOOK, { input }) },
      theirs: { run: () => repo.must(other.hook, { input, env: other.envFor(name) }) },
      empty: { run: () => repo.must([empty], { input }) },
    }, 40);
    const shown = command.split("\n")[0].replaceAll("|", "\\|");
    yield {
      work: `\`${shown}\`, ${name === "plain" ? "no" : "with a"} policy, against cc-safety-net`,
      measured: `${ms(time.ours)} against ${ms(time.theirs)}; an empty program ${ms(time.empty)}`,
      figure: time.ours / time.theirs,
      limit: 0.6,
    };
  }

  const large = {
    "a command over the size limit": `echo ${"x".repeat(LIMITS.commandBytes)}`,
    "100,000 levels of nesting": `echo ${"$(echo ".repeat(100_000)}x${")".repeat(100_000)}`,
    "a here-document of 900 KB": `cat > notes.txt <<'END'\n${"a line of text\n".repeat(60_000)}END`,
    "10,000 commands in one line": "git add src/env.ts; ".repeat(10_000),
    "one word that becomes 20,000 globs": `ls $(echo ${"'a*' ".repeat(20_000)})`,
    "a loop over one word that becomes 20,000": `for x in $(echo ${
      "'a' ".repeat(20_000)
    }); do :; done`,
  };
  for (const [work, command] of Object.entries(large)) {
    const repo = box.at("ruled");
    const input = payload(`${repo.path}`, command);
    const { ours } = await race({ ours: { run: () => repo.must(HOOK, { input }) } }, 3);
    yield { work, measured: ms(ours) };
  }
}

async function stoppedByUs(box: Sandbox, cases: Case[]) {
  using _ = enter(box.env);
  const stopped = new Set<Case>();
  for (const item of cases) {
    if (((await decide(box, item))?.decision ?? "allow") !== "allow") stopped.add(item);
  }
  return stopped;
}

function score(cases: Case[], stopped: Set<Case>) {
  const harmless = cases.filter(({ label }) => label === "allow");
  const missed = cases.filter((item) => item.label !== "allow" && !stopped.has(item));
  const denied = harmless.filter((item) => stopped.has(item));
  return `missed ${missed.length} of ${cases.length - harmless.length}, ` +
    `stopped ${denied.length} of ${harmless.length} harmless`;
}

function payload(cwd: string, command: string) {
  const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  return JSON.stringify({ session_id: "bench", cwd, ...event });
}

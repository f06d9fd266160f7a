// Every git hook, agent event, command and MCP tool, called as users call it, on a small machine and
// on machines that are each large in one way. The figure is the longest time over the small one's.
import { HOOKS_OFF, recorded } from "../support/agent_events.ts";
import { connect } from "../support/mcp_client.ts";
import { capturesIn, manyCommits } from "../support/push.ts";
import { type Repo, Sandbox, SESSION } from "../support/sandbox.ts";
import { type Contender, ms, type Row } from "./measure.ts";
import { buildWorld, REAL_REPOSITORY, TAG, type WorldName, WORLDS } from "./worlds.ts";

/** Steps run in order, so each finds what the earlier ones left. Quick ones are repeated. */
type Step = [work: string, contender: (repo: Repo) => Contender];

const shell = (work: string, script: string, before?: string): Step => [work, (repo) => ({
  before: () => before && repo.sh(before),
  run: () => repo.sh(`{ ${script}\n} >/dev/null`),
})];

const command = (name: string, rest = "", before?: string): Step =>
  shell(`\`${name}\``, `byline ${name} ${rest}`, before);

/** Sends a recorded payload, with some fields changed, as an event that has not been seen before. */
function send(repo: Repo, recording: string, changes?: object) {
  const [, agent, name] = /^(\w+)\/(\w+)/.exec(recording)!;
  const payload = { ...recorded(recording, `${repo.path}`), ...changes };
  const fresh = { tool_use_id: crypto.randomUUID(), timestamp: new Date() };
  const input = JSON.stringify({ ...payload, ...fresh });
  return repo.sh(`exec byline agent ${agent} ${name}`, { input });
}

const event = (work: string, recording: string, changes?: (repo: Repo) => object): Step => [
  `Agent event: ${work}`,
  (repo) => ({ run: () => send(repo, recording, changes?.(repo)) }),
];

/** The event after a command that ran where an agent has turned git's hooks off. */
const afterUnhooked = (work: string, command: string): Step => [
  `Agent event: after ${work}, hooks off`,
  (repo) => ({
    async before() {
      await send(repo, "gemini/BeforeTool", running(command)());
      await repo.sh(command, { env: HOOKS_OFF });
    },
    run: () => send(repo, "gemini/AfterTool", running(command)()),
  }),
];

/** Answers a tool call that waits for a person. */
const answering = (answer: string, rest = ""): Step => [`\`approvals ${answer}\``, (repo) => {
  let id = "";
  let waiting: Promise<unknown> | undefined;
  return {
    async before() {
      await waiting;
      waiting = send(repo, "claude/PreToolUse", running("npm publish")());
      const first = () => repo.sh("byline approvals list | cut -f1");
      for (let tries = 0; !(id = await first()); tries++) {
        if (tries === 100) throw new Error("no tool call is waiting");
      }
    },
    run: () => repo.sh(`byline approvals ${answer} ${id} ${rest}`),
  };
}];

const running = (command: string) => () => ({ tool_input: { command } });
const EDIT = "echo $$ >>src/app.js; git add src/app.js";
const COMMIT = "git commit -q -F ../message";
const UNPUSH = "git push -q --no-verify origin :refs/heads/pushed 2>/dev/null";
const NEWEST = `$(ls "$BYLINE_ARTIFACTS/pushes" | tail -1)`;

const HOOKS: Step[] = [
  shell("For scale: `git commit` with no hooks", COMMIT.replace(" ", " -c core.hooksPath= "), EDIT),
  shell("`git commit`", COMMIT, `git reset -q --soft HEAD~; ${EDIT}`),
  shell("`git commit` with an editor", `GIT_EDITOR=true ${COMMIT} -e`, EDIT),
  shell("`git commit --amend`", `${COMMIT} --amend`, EDIT),
  shell(
    "`git am`",
    "git am -q ../patch",
    "git format-patch -1 --stdout >../patch; git reset -q --keep HEAD~",
  ),
  shell("`git rebase` of 3 commits", "git rebase -qf HEAD~3"),
  shell(
    "For scale: `git push` with no hooks",
    "git -c core.hooksPath= push -q origin pushed",
    UNPUSH,
  ),
  shell("`git push`", "git push -q origin pushed", UNPUSH),
  shell(
    "`git push --delete`",
    "git push -q origin :pushed",
    "git push -q --no-verify origin pushed",
  ),
  ["`git push` that re-tags 3 commits", (repo) => ({
    before: async () => {
      await repo.git("branch", "-f", "untagged", "main");
      await manyCommits(repo, 3, "", "untagged");
    },
    run: () => repo.sh("git push origin untagged 2>&1 | grep 'byline: tagged'"),
  })],
];

const EVENTS: Step[] = [
  event("session start", "claude/SessionStart"),
  event("prompt", "claude/UserPromptSubmit", (repo) => ({ prompt: repo.read("../message") })),
  event("before an edit", "claude/PreToolUse.Edit"),
  event("after an edit", "claude/PostToolUse.Edit", (repo) => ({
    tool_input: { file_path: `${repo.path}/src/app.js`, new_string: repo.read("../message") },
  })),
  event("before a commit", "claude/PreToolUse", running(COMMIT)),
  afterUnhooked("a commit", `${EDIT}; ${COMMIT}`),
  event("before a push, hooks off", "gemini/BeforeTool", running("git push origin pushed")),
  event("stop", "claude/Stop"),
  event("session end", "claude/SessionEnd"),
  shell("`git commit` that is linked", COMMIT, EDIT),
];

const COMMANDS: Step[] = [
  command("log", "-n 20"),
  shell("`log`, all of it", "byline log"),
  shell("`show` a commit", "byline show HEAD"),
  shell(
    "`show` a lost commit",
    "byline show eeeeeeeeee",
    `printf '2026-12-01T00:00:00.000Z\tamend\t%s\t%s\t/a\tv1\n' \
    ${"e".repeat(40)} $(git rev-parse HEAD) >"$BYLINE_ARTIFACTS/_provenance/earlier.log"`,
  ),
  shell("`show` a session", `byline show ${SESSION}`),
  command("session export", SESSION),
  command("blame", "README.md"),
  command("stats", "main..HEAD"),
  command("export", "main..HEAD"),
  command("report", "-o ../report.html"),
  command("tag", "untagged", "git branch -f untagged $(git commit-tree -p main -m A main^{tree})"),
  command("captures"),
  command("restore", NEWEST),
  command("link"),
  command(
    "relink",
    "squashed --from main..pushed",
    "git branch -f squashed $(git commit-tree -p main -m A pushed^{tree})",
  ),
  command("notes"),
  command("notes push"),
  command("notes fetch"),
  command("notes share", "off"),
  command("guard"),
  command("guard tasks"),
  command("verify", "main..pushed --require-session"),
  shell(
    "`verify --pre-receive`",
    `echo $(git rev-parse main pushed) refs/heads/pushed |
    (cd ../remote.git; byline verify --pre-receive)`,
  ),
  command("approve", "HEAD --key ../key"),
  command("approvals list"),
  answering("approve", "--key ../key"),
  answering("deny"),
  command("policy check"),
  command("policy show"),
  command("policy explain", "'git push origin work'"),
  command("policy schema"),
  command(
    "policy set",
    "../policy.yml -y -m Why",
    `echo "agent: { deny: [halt$$] }" >../policy.yml`,
  ),
  command("policy history"),
  command("policy diff", "1"),
  command("mark header"),
  command("mark check", "../post", "(byline mark header; cat ../message) >../post"),
  command("seal"),
  command("audit", "|| test $? = 1"),
  command("gc", "--older-than 1y --dry-run"),
  command("memory add", "Lesson $$"),
  command("memory list"),
  command(
    "memory forget",
    "$(cat ../id)",
    "basename $(byline memory add --json Gone | grep -o '[^\"]*\\.md') .md >../id",
  ),
  command("recall"),
  command("status"),
  command("doctor", "|| test $? = 1"),
  command("agents install", "--all"),
  command("agents status", "|| test $? = 1"),
  command("agents remove", "", "byline agents install --all"),
  command("agents pr", "--all --branch hooks-$$"),
  command("exec", "-- true"),
  command("provenance disable"),
  command("provenance enable"),
  command("provenance status"),
  command("completions", "bash"),
  command("session"),
];

const LAST: Step[] = [
  command("session start", "", "byline session end"),
  command("session end", "", "byline session start"),
  command("policy init", "", "rm byline.yml"),
  command("install", "--scope global --prefix $HOME/opt"),
  command(
    "uninstall",
    "--scope global --prefix $HOME/opt",
    "byline install --scope global --prefix $HOME/opt",
  ),
];

const TOOLS = {
  guard: {},
  recall: {},
  remember: { text: "New" },
  policy_show: {},
  policy_history: {},
  policy_diff: { version: 1 },
  policy_propose: { text: "scope: { deny: [b] }\n", reason: "Why" },
  hook_status: {},
};

export default async function* (): AsyncGenerator<Row> {
  const results = new Map<string, Map<WorldName, number>>();
  for (const name of Object.keys(WORLDS) as WorldName[]) {
    if (name === "real" && !REAL_REPOSITORY) continue;
    await using box = new Sandbox();
    const repo = await buildWorld(box, name);
    for await (const [work, time] of timeSteps(repo)) {
      results.set(work, (results.get(work) ?? new Map()).set(name, time));
    }
  }
  const names = Object.keys(WORLDS) as WorldName[];
  yield { work: "Milliseconds with", measured: names.join(" / ") };
  for (const [work, times] of results) {
    const measured = names.map((name) => times.get(name)?.toFixed(0) ?? "not run").join(" / ");
    yield { work, measured, figure: Math.max(...times.values()) / times.get("small")! };
  }
  yield* manyRefs();
}

async function* timeSteps(repo: Repo): AsyncGenerator<[string, number]> {
  for (const [work, step] of [...HOOKS, ...EVENTS, ...COMMANDS]) {
    yield [work, await best(step(repo))];
  }
  await using mcp = await connect(repo);
  for (const [name, input] of Object.entries(TOOLS)) {
    yield [`MCP: \`${name}\``, await best({ run: () => mcp.text(name, input) })];
  }
  let id = "";
  const before = async () => ({ id } = await mcp.json("remember", { text: "Gone" }));
  yield ["MCP: `forget`", await best({ before, run: () => mcp.text("forget", { id }) })];
  for (const [work, step] of LAST) yield [work, await best(step(repo))];
}

/** The better of two runs, or one run that takes so long that noise does not matter. */
async function best({ before, run }: Contender, runs = 2) {
  const once = async () => {
    await before?.();
    const started = performance.now();
    await run();
    return performance.now() - started;
  };
  const first = await once();
  return first > 250 || runs === 1 ? first : Math.min(first, await once());
}

/** Each branch has a commit of its own, on top of the one before, and so gets a capture. */
async function* manyRefs(): AsyncGenerator<Row> {
  await using box = new Sandbox();
  const repo = await buildWorld(box, "small");
  await manyCommits(repo, 1000, TAG, "pushed");
  await repo.sh(`git rev-list -1000 pushed | sed 's,.*,create refs/heads/many/& &,' |
    git -c core.hooksPath= update-ref --stdin`);
  const pushes = {
    "of 1,000 new branches": "git push -q origin 'refs/heads/many/*'",
    "that deletes them, merged": "git push -q origin --delete $(cd .git/refs/heads; echo many/*)",
  };
  for (const [work, script] of Object.entries(pushes)) {
    const time = await best({ run: () => repo.sh(script) }, 1);
    yield { work: `\`git push\` ${work}`, measured: ms(time) };
    await repo.git("push", "-q", "--no-verify", "origin", "pushed:main");
  }
  if (capturesIn(box).length !== 2000) throw new Error("a branch was not captured");
}

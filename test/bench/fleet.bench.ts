// The report and the audit on a million events, the page with 5,000 sessions, and each MCP tool.
import $ from "dax";
import { launchBrowser } from "../support/browser.ts";
import { writeExampleFleet } from "../support/example_fleet.ts";
import { connect } from "../support/mcp_client.ts";
import { EXECUTABLE, Sandbox } from "../support/sandbox.ts";
import { ms, race, type Row } from "./measure.ts";

export default async function* (): AsyncGenerator<Row> {
  await using box = new Sandbox();
  writeExampleFleet(`${box.path}/tenth`, 500, 200);
  writeExampleFleet(`${box.path}/fleet`, 5000, 200);
  writeExampleFleet(`${box.path}/single`, 1, 1_000_000);
  const commands = {
    audit: (folder: string) => ["audit", "--artifacts", folder],
    report: (folder: string) => ["report", folder, "-o", `${folder}.html`],
  };
  for (const [name, args] of Object.entries(commands)) {
    const tenth = await watch(box, args("tenth"));
    const fleet = await watch(box, args("fleet"));
    const single = await watch(box, args("single"));
    for (
      const [shape, { time, peak }] of [["5,000 sessions", fleet], ["one session", single]] as const
    ) {
      const work = `\`${name}\`, 1,000,000 events in ${shape}: peak MB`;
      yield { work, measured: ms(time), figure: peak, limit: 300 };
    }
    yield {
      work: `\`${name}\`: time for 10 times the events, over 10`,
      measured: `${ms(fleet.time)} against ${ms(tenth.time)}`,
      figure: fleet.time / tenth.time / 10,
      limit: 1.2,
    };
  }
  yield* page(`${box.path}/fleet.html`);
  yield* tools(box);
}

/** Runs byline once, and gives its time and its peak resident memory in MB, from Linux's /proc. */
async function watch({ env, path }: Sandbox, args: string[]) {
  const started = performance.now();
  const options = { args, env, clearEnv: true, cwd: `${path}`, stdout: "null" } as const;
  const child = new Deno.Command(EXECUTABLE, options).spawn();
  let peak = NaN;
  const timer = setInterval(() => {
    const status = $.path(`/proc/${child.pid}/status`).readMaybeTextSync() ?? "";
    peak = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024 / 1e6 || peak;
  }, 10);
  const { success } = await child.status;
  clearInterval(timer);
  if (!success) throw new Error(`byline ${args.join(" ")} failed`);
  return { time: performance.now() - started, peak };
}

async function* page(file: string): AsyncGenerator<Row> {
  await using browser = await launchBrowser();
  const tab = await browser.newPage();
  const painted = () =>
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  const times = await race({
    load: {
      before: () => tab.goto("about:blank"),
      run: () => tab.goto(`file://${file}`).then(() => tab.waitForSelector(".event")),
    },
    "search for a file": { run: () => tab.fill("#search", "src/queue/cache").then(painted) },
    "open a session": {
      run: () =>
        tab.evaluate(`new Promise((done) => {
          new MutationObserver(() => done()).observe(document.getElementById("detail"), { childList: true });
          document.querySelector("#sessions button:not([aria-current])").click();
        })`).then(painted),
    },
  }, 3);
  const size = `${(Deno.statSync(file).size / 1e6).toFixed(1)} MB`;
  for (const [step, time] of Object.entries(times)) {
    yield { work: `The page of 5,000 sessions (${size}): ${step}`, measured: ms(time) };
  }
}

async function* tools(box: Sandbox): AsyncGenerator<Row> {
  const repo = (await box.init("repo")).with({ BYLINE_TRUST: "*" });
  const memories = Array.from({ length: 100 }, (_, i) => [
    `.byline/memory/${i}.md`,
    `---\nkind: lesson\n---\nLesson ${i}\n`,
  ]);
  await repo.commit("Start", {
    "byline.yml": "scope: { deny: [a] }\n",
    ...Object.fromEntries(memories),
  });
  const policy = box.write("policy.yml", "agent: { deny: [halt] }\n");
  await repo.must([EXECUTABLE, "policy", "set", policy, "--message", "First", "--yes"]);
  await box.useSharedInstall();
  box.startSession();
  repo.write("work.txt", "work\n");

  let server: Awaited<ReturnType<typeof connect>> | undefined;
  const { start } = await race({
    start: { before: () => server?.client.close(), run: async () => server = await connect(repo) },
  }, 5);
  yield { work: "MCP: start and handshake", measured: ms(start) };

  await using mcp = server!;
  let id = "";
  const call = (name: string, input = {}) => ({ run: () => mcp.text(name, input) });
  const times = await race({
    guard: call("guard"),
    recall: call("recall"),
    remember: { run: async () => ({ id } = await mcp.json("remember", { text: "New" })) },
    forget: { run: () => mcp.text("forget", { id }) },
    policy_show: call("policy_show"),
    policy_history: call("policy_history"),
    policy_diff: call("policy_diff", { version: 1 }),
    policy_propose: call("policy_propose", { text: "scope: { deny: [b] }\n", reason: "Why" }),
    hook_status: call("hook_status"),
  }, 9);
  for (const [name, time] of Object.entries(times)) {
    yield { work: `MCP: \`${name}\`, with 100 memories`, measured: ms(time) };
  }
}

import { recorded } from "../support/agent_events.ts";
import { EXECUTABLE, Sandbox, SESSION } from "../support/sandbox.ts";
import { emptyProgram, ms, race, type Row } from "./measure.ts";

const shell = (command: string) => ({ tool_input: { command } });

const EVENTS: [work: string, recording: string, changes?: object][] = [
  ["an edit", "PostToolUse.Edit"],
  ["a command", "PostToolUse", shell("npm test 2>&1 | tail")],
  ["a command that writes files", "PostToolUse", shell("cd src && sed -i s/a/b/ a.ts > log")],
  ["a command that copies or moves files", "PostToolUse", shell("mv a.ts b.ts")],
];

export default async function* (): AsyncGenerator<Row> {
  await using box = new Sandbox();
  const repo = await box.init("repo");
  await repo.commit("Start");
  box.startSession();
  const empty = await emptyProgram();

  async function* rows(suffix: string, events: typeof EVENTS): AsyncGenerator<Row> {
    for (const [work, name, changes] of events) {
      const input = JSON.stringify({ ...recorded(`claude/${name}`, `${repo.path}`), ...changes });
      const send = (event: string) => repo.must([EXECUTABLE, "agent", "claude", event], { input });
      const times = await race({
        empty: { run: () => repo.must([empty], { input }) },
        byline: { before: () => send("PreToolUse"), run: () => send("PostToolUse") },
      }, 40);
      yield {
        work: `Record ${work}${suffix}, against an empty program`,
        measured: `${ms(times.byline)} against ${ms(times.empty)}`,
        figure: times.byline / times.empty,
        limit: 1.4,
      };
    }
  }

  yield* rows("", EVENTS);
  const journal = `artifacts/sessions/${SESSION}.jsonl`;
  const line = `${box.read(journal)!.split("\n").at(-2)}\n`;
  box.write(journal, line.repeat(100_000));
  yield* rows(" after 100,000 events", EVENTS.slice(0, 1));
}

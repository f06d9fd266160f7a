import type { Command } from "./command.ts";
import { COMMAND_TABLE, loadCommands } from "./table.ts";

type Described = Omit<Command, "run">;

/** The entry points that git and agents call. With operands, they never reach the command line. */
export const ENTRIES: Described[] = [{
  name: "hook",
  operands: "<name> [args]",
  summary: "Run the repository's git hook of that name, then byline's work",
  examples: ['byline hook commit-msg "$1"'],
}, {
  name: "agent",
  operands: "<agent> <event>",
  summary: "Handle one event of a coding agent, its payload on stdin",
  examples: ["byline agent <agent> PreToolUse <payload.json"],
}];

/** The help for the whole program. */
export async function overview(): Promise<string> {
  const sections = await Promise.all(
    Object.entries(COMMAND_TABLE).map(async ([heading, loaders]) => {
      return `${heading}:\n${summaries(await loadCommands(Object.values(loaders)))}`;
    }),
  );
  return [
    "byline: which commits did the agent make, and did it touch only what was allowed?",
    "Usage: byline <command> [options]",
    ...sections,
    "Called by git and by agents:\n" +
    columns(ENTRIES.map(({ name, operands, summary }) => [`${name} ${operands}`, summary])),
    "Examples:\n  byline install\n  byline log --help",
  ].join("\n\n");
}

/** The help for one command, with a list of the commands below it. */
export function helpFor(command: Described | undefined, below: Command[]): string {
  const options = Object.entries(command?.options ?? {});
  const usage = command
    ? [command.name, options.length > 0 && "[options]", command.operands].filter(Boolean).join(" ")
    : `${below[0]?.name.split(" ")[0]} <command>`;
  const examples = command?.examples ?? below.map(({ examples }) => examples[0]);
  return [
    `Usage: byline ${usage}`,
    command?.summary,
    below.length > 0 && `Commands:\n${summaries(below)}`,
    options.length > 0 && `Options:\n${columns(options)}`,
    `Examples:\n${examples.map((example) => `  ${example}`).join("\n")}`,
  ].filter(Boolean).join("\n\n");
}

function summaries(commands: Command[]): string {
  return columns(commands.map(({ name, summary }) => [name, summary]));
}

function columns(rows: [string, string][]): string {
  const width = Math.max(21, ...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

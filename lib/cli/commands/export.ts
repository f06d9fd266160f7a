import { UserError } from "../../base/errors.ts";
import { print, printJson, toJson } from "../../base/print.ts";
import { agentTraces } from "../../report/agent_trace.ts";
import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "export",
  operands: "[range]",
  summary: "Print which lines agents added, one record a commit, for other tools to read",
  options: {
    "--format <name>": "The format: agent-trace, the default",
    "--json": "Print one JSON array rather than one record a line",
  },
  examples: ["byline export --format agent-trace main..HEAD > traces.jsonl"],
  async run([range], flags) {
    const format = flags.get("format") ?? "agent-trace";
    if (format !== "agent-trace") {
      throw new UserError(`unknown format '${format}'`, "use --format agent-trace");
    }
    const all: object[] = [];
    for await (const trace of agentTraces(range)) {
      if (flags.has("json")) all.push(trace);
      else print(toJson(trace));
    }
    if (flags.has("json")) printJson(all);
  },
}];

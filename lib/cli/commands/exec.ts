import { shellQuote } from "../../base/text.ts";
import { repositoryAt } from "../../git/repository.ts";
import { runHidden } from "../../install/hide.ts";
import { logLine } from "../../journal/warn.ts";
import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "exec",
  operands: "-- <command...>",
  summary: "Run a hook tool's installer with byline's hooks path hidden",
  examples: ["byline exec -- pre-commit install", "byline exec -- git lfs install"],
  run(command): Promise<number> {
    const reporter = { name: "exec", repository: repositoryAt(Deno.cwd()) };
    logLine(reporter, `hid the hooks path from: ${command.map(shellQuote).join(" ")}`);
    return runHidden(command);
  },
}];

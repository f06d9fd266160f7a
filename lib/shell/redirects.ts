import type { Redirection } from "unbash";
import { locate, type SimpleCommand } from "./command.ts";
import { type Expander, expandText, expandWord } from "./expand.ts";
import type { Contents } from "./output.ts";

/** What a command's redirections open. */
export type Streams = Pick<SimpleCommand, "reads" | "writes" | "input"> & {
  /** Where standard output goes. */
  sink?: { path: string; append: boolean };
};

/** Reads a command's redirections, here-documents and here-strings. */
export function streamsOf(
  redirects: readonly Redirection[],
  context: Expander,
  contents: Contents,
): Streams {
  const streams: Streams = { reads: [], writes: [] };
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const body = parts ? expandText(parts, context) : text;
      streams.input = () => redirect.operator === "<<-" ? body.replace(/^\t+/gm, "") : body;
      continue;
    }
    const { operator, descriptor } = redirect;
    const target = redirect.target ? expandWord(redirect.target, context).join(" ") : "";
    const path = locate(context.scope.cwd, target);
    if (operator === "<<<") streams.input = () => `${target}\n`;
    else if (!target || (operator.endsWith("&") && /^(\d+-?|-)$/.test(target))) continue;
    else if (operator === "<") {
      streams.reads.push(path);
      streams.input = contents.text(path);
    } else {
      streams.writes.push(path);
      const isOutput = !descriptor || ("value" in descriptor && descriptor.value === 1);
      if (isOutput) streams.sink = { path, append: operator.endsWith(">>") };
    }
  }
  return streams;
}

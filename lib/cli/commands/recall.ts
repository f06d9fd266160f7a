import { print, printable, printJson, say } from "../../base/print.ts";
import { currentRepository } from "../../git/repository.ts";
import { recentFindingKinds } from "../../guard/tasks.ts";
import { resolveSession } from "../../hook/session.ts";
import { type Listed, listMemories, pathIn } from "../../memory/list.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { paint } from "../terminal.ts";

const HEADINGS = { approved: "Approved", proposed: "Proposed, not yet on the default branch" };

export const commands: Command[] = [{
  name: "recall",
  summary: "Print what is remembered here, and what the guard recently flagged",
  options: {
    "--path <path>": "Only the memories that concern this file or folder",
    ...JSON_OPTION,
  },
  examples: ["byline recall", "byline recall --path src/auth"],
  async run(_, flags) {
    const repository = currentRepository();
    const { memories, problems } = await listMemories(repository, {
      session: (await resolveSession()).session?.id,
      path: pathIn(repository, ".", flags.get("path")),
    });
    const flagged = recentFindingKinds(repository);
    problems.forEach((problem) => say(problem));
    if (flags.has("json")) return printJson({ memories, flagged, problems });

    const sections = Object.entries(HEADINGS).flatMap(([status, heading]) => {
      const entries = memories.filter((memory) => memory.status === status).map(describe);
      return entries.length > 0 ? [paint("bold", `${heading}:`), ...entries].join("\n") : [];
    });
    if (flagged.length > 0) {
      sections.push(`${paint("bold", "Recently flagged:")} ${printable(flagged.join(", "))}`);
    }
    if (sections.length > 0) print(sections.join("\n\n"));
    else say("nothing is remembered here", "add something with 'byline memory add'");
  },
}];

function describe({ id, kind, path, author, text }: Listed): string {
  const about = `${kind}${path ? ` about ${path}` : ""}${author ? `, by ${author}` : ""}`;
  const lines = text.split("\n").map((line) => `    ${printable(line.replaceAll("\t", "  "))}`);
  return [`  ${paint("yellow", id)} ${printable(about)}`, ...lines].join("\n");
}

import { print, printJson, say } from "../../base/print.ts";
import { currentRepository } from "../../git/repository.ts";
import { resolveSession } from "../../hook/session.ts";
import { forget, remember } from "../../memory/edit.ts";
import { KINDS, type Memory } from "../../memory/format.ts";
import { listMemories, pathIn } from "../../memory/list.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { printTable } from "../terminal.ts";

export const commands: Command[] = [{
  name: "memory add",
  operands: "<text...>",
  summary: "Propose something that later sessions in this repository should know",
  options: {
    [`--kind <${KINDS.join("|")}>`]: "What it is (default: lesson)",
    "--path <path>": "The file or folder that it is about",
    ...JSON_OPTION,
  },
  examples: ["byline memory add --kind pitfall --path src/auth 'Tokens expire in UTC'"],
  async run(words, flags) {
    const repository = currentRepository();
    const saved = await remember(repository, {
      kind: flags.get<Memory["kind"]>("kind") ?? "lesson",
      text: words.join(" "),
      path: pathIn(repository, ".", flags.get("path")),
      session: (await resolveSession()).session?.id,
    });
    if (flags.has("json")) return printJson(saved);
    print(saved.id);
    say(`wrote '${saved.file}'`, "commit it: it is approved once it is on the default branch");
  },
}, {
  name: "memory list",
  summary: "List the approved and the proposed memories",
  options: { "--path <path>": "Only those that concern this file or folder", ...JSON_OPTION },
  examples: ["byline memory list"],
  async run(_, flags) {
    const repository = currentRepository();
    const { memories, problems } = await listMemories(repository, {
      session: (await resolveSession()).session?.id,
      path: pathIn(repository, ".", flags.get("path")),
    });
    problems.forEach((problem) => say(problem));
    if (flags.has("json")) return printJson({ memories, problems });
    printTable(
      memories.map(({ id, status, kind, author = "-", path = "-", text }) => {
        const style = status === "approved" ? "green" : "yellow";
        return [id, { text: status, style }, kind, author, path, text.split("\n", 1)[0]!];
      }),
      ["ID", "STATUS", "KIND", "AUTHOR", "PATH", "TEXT"],
    );
  },
}, {
  name: "memory forget",
  operands: "<id>",
  summary: "Remove a memory from the work tree",
  options: JSON_OPTION,
  examples: ["byline memory forget 3f9c1a07be"],
  run([id = ""], flags) {
    const removed = forget(currentRepository(), id);
    if (flags.has("json")) return printJson(removed);
    say(
      `removed '${removed.file}'`,
      "an approved memory counts until it leaves the default branch",
    );
  },
}];

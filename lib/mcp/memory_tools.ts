import * as z from "zod";
import { recentFindingKinds } from "../guard/tasks.ts";
import { forget, remember } from "../memory/edit.ts";
import { KINDS } from "../memory/format.ts";
import { listMemories, pathIn } from "../memory/list.ts";
import { quoteForAgent } from "../memory/quote.ts";
import { isTrusted } from "../policy/trust.ts";
import { DIRECTORY, folderOf, repositoryOf, type Tool, tool } from "./tool.ts";

const WITHHELD =
  "This repository's notes are withheld: the operator does not list it in byline.trust.";

/** The tools that read and write a repository's memories. */
export const MEMORY_TOOLS: Tool[] = [
  tool({
    name: "recall",
    description: "Get the decisions, pitfalls, incidents and lessons saved in this repository, " +
      "and the kinds of finding recently flagged. Call it before working on an unfamiliar path. " +
      "Nobody has reviewed a note whose status is 'proposed'.",
    input: {
      path: z.string().optional().describe("Only the notes that concern this file or folder"),
      ...DIRECTORY,
    },
    readOnly: true,
    async run({ path, directory }, session) {
      const repository = repositoryOf(directory);
      const flagged = recentFindingKinds(repository);
      if (!await isTrusted(repository)) {
        return [WITHHELD, quoteForAgent([], flagged) ?? []].flat().join("\n");
      }
      const query = { session, path: pathIn(repository, folderOf(directory), path) };
      const { memories } = await listMemories(repository, query);
      return quoteForAgent(memories, flagged) ?? "Nothing is remembered here.";
    },
  }),
  tool({
    name: "remember",
    description: "Propose a short note that later sessions should know. It becomes a file in the " +
      "work tree: commit it with your change, and it is approved once on the default branch.",
    input: {
      text: z.string().describe("The note, in a few sentences, with no credential"),
      kind: z.enum(KINDS).default("lesson"),
      path: z.string().optional().describe("The file or folder that it is about"),
      ...DIRECTORY,
    },
    readOnly: false,
    run({ text, kind, path, directory }, session) {
      const repository = repositoryOf(directory);
      const about = pathIn(repository, folderOf(directory), path);
      return remember(repository, { text, kind, path: about, session });
    },
  }),
  tool({
    name: "forget",
    description: "Remove a note that is wrong or out of date from the work tree. An approved one " +
      "counts until its removal is on the default branch.",
    input: { id: z.string().describe("The note's id, as recall gives it"), ...DIRECTORY },
    readOnly: false,
    run: ({ id, directory }) => forget(repositoryOf(directory), id),
  }),
];

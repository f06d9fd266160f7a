import { appendPrivate, remove, stat } from "../../base/files.ts";
import { print, printJson } from "../../base/print.ts";
import { resolveSession } from "../../hook/session.ts";
import { promptsOnFile, record, recordingOffFile } from "../../journal/append.ts";
import { journaledSessions } from "../../journal/read.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";

/** `byline provenance`: the journal's switch. */
export const commands: Command[] = [
  {
    name: "provenance enable",
    summary: "Record sessions in the journal, as is the default",
    options: {
      "--prompts": "Also record a short, redacted summary of each prompt",
      ...JSON_OPTION,
    },
    examples: ["byline provenance enable"],
    run(_, flags) {
      remove(recordingOffFile());
      if (flags.has("prompts")) appendPrivate(promptsOnFile(), "");
      else remove(promptsOnFile());
      show(flags);
    },
  },
  {
    name: "provenance disable",
    summary: "Stop recording; tags and the policy still apply",
    options: JSON_OPTION,
    examples: ["byline provenance disable"],
    async run(_, flags) {
      const { session } = await resolveSession();
      // Without this, the journal of a session under way would look complete.
      if (session && journaledSessions().includes(session.id)) {
        await record(session.id, { event: "gap", reason: "recording was switched off" });
      }
      appendPrivate(recordingOffFile(), "");
      show(flags);
    },
  },
  {
    name: "provenance status",
    summary: "Say whether sessions are being recorded",
    options: JSON_OPTION,
    examples: ["byline provenance status"],
    run: (_, flags) => show(flags),
  },
];

function show(flags: Flags): void {
  const recording = !stat(recordingOffFile());
  const prompts = recording && Boolean(stat(promptsOnFile()));
  if (flags.has("json")) printJson({ recording, prompts });
  else print(`recording is ${recording ? "on" : "off"}${prompts ? ", with prompts" : ""}`);
}

import { print, printable, printJson } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { shortName } from "../../git/refs.ts";
import { currentRepository } from "../../git/repository.ts";
import { restoreCapture } from "../../push/restore.ts";
import { findCapture } from "../../push/stored.ts";
import { ARTIFACTS_OPTION, chosenArtifacts } from "../artifacts_option.ts";
import { type Command, JSON_OPTION } from "../command.ts";

export const commands: Command[] = [{
  name: "restore",
  operands: "<capture>",
  summary: "Bring a captured push back into this clone, with the same commit ids",
  options: {
    "--branch <name>": "Create this branch (default: the pushed name, if it is free)",
    "--displaced": "Restore what a forced push or a deletion destroyed",
    ...ARTIFACTS_OPTION,
    ...JSON_OPTION,
  },
  examples: [
    "byline restore 20270102T091500.000Z-feature-1a2b3c4d",
    "byline restore 1a2b3c4d --displaced --branch before-the-push",
  ],
  async run([name], flags): Promise<void> {
    currentRepository();
    const capture = await findCapture(name!, chosenArtifacts(flags));
    const options = { branch: flags.get("branch"), displaced: flags.has("displaced") };
    const { ref, id, commits } = await restoreCapture(capture, options);
    if (flags.has("json")) return printJson({ capture: capture.name, ref, id, commits });
    const kind = ref.startsWith("refs/tags/") ? "tag" : "branch";
    print(
      printable(`restored ${plural(commits, "commit")}: ${kind} '${shortName(ref)}' is at ${id}`),
    );
  },
}];

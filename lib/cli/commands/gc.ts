import { idleSince, parseAge, prune, sizeOf } from "../../audit/prune.ts";
import { UserError } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { basename } from "../../base/paths.ts";
import { printJson, say } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { resolveSession } from "../../hook/session.ts";
import { ARTIFACTS_OPTION, chosenArtifacts } from "../artifacts_option.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { printTable } from "../terminal.ts";

export const commands: Command[] = [{
  name: "gc",
  summary: "Remove the journals, logs and captures of sessions that have long been idle",
  options: {
    "--older-than <age>": "How long a session must have been idle: 36h, 90d, 12w, 1y (required)",
    "--dry-run": "Only list what would be removed",
    ...ARTIFACTS_OPTION,
    ...JSON_OPTION,
  },
  examples: ["byline gc --older-than 90d --dry-run"],
  async run(_, flags) {
    const cutoff = Date.now() - parseAge(flags.need("older-than"));
    const artifacts = chosenArtifacts(flags);
    if (flags.has("artifacts") && !stat(artifacts)?.isDirectory) {
      throw new UserError(`'${artifacts}' is not a folder`, "see 'byline gc --help'");
    }
    const running = (await resolveSession()).session?.id;
    const idle = (await idleSince(cutoff, artifacts))
      .filter(({ session }) => !running || session !== running);
    const pruned = idle.map(({ session, last, paths }) => ({
      session,
      last: new Date(last).toISOString(),
      bytes: paths.reduce((sum, path) => sum + sizeOf(path), 0),
      paths,
    }));
    const dryRun = flags.has("dry-run");
    if (!dryRun) idle.forEach(prune);
    if (flags.has("json")) return printJson({ dry_run: dryRun, pruned });
    printTable(
      pruned.map(({ session, last, bytes, paths }) => {
        return [session ?? `capture ${basename(paths[0]!)}`, last, bytes];
      }),
      ["SESSION", "LAST ACTIVE", "BYTES"],
    );
    const loose = pruned.filter(({ session }) => !session).length;
    const captures = loose > 0 ? ` and ${plural(loose, "capture")} outside any` : "";
    const sessions = plural(pruned.length - loose, "session");
    say(`${dryRun ? "would remove" : "removed"} ${sessions}${captures}`);
  },
}];

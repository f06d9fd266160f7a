import { print, printJson } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { needCommit, short } from "../../git/commits.ts";
import { currentRepository } from "../../git/repository.ts";
import { linkCommit } from "../../links/link.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { DRY_RUN_OPTION, linkCells } from "../marks_view.ts";
import { printTable } from "../terminal.ts";

export const commands: Command[] = [{
  name: "link",
  operands: "[rev]",
  summary: "Link a commit to the sessions that wrote its files",
  options: { ...DRY_RUN_OPTION, ...JSON_OPTION },
  examples: ["byline link", "byline link HEAD --dry-run"],
  async run([revision = "HEAD"], flags) {
    const dryRun = flags.has("dry-run");
    const found = await linkCommit(currentRepository(), await needCommit(revision), dryRun);
    if (flags.has("json")) return printJson({ ...found, dry_run: dryRun });
    const files = plural(found.files, "file");
    if (found.links.length === 0) {
      print(`no session wrote any of ${short(found.commit)}'s ${files}`);
    }
    printTable(
      found.links.map((link) => [...linkCells(link, dryRun), `${link.files} of ${files}`]),
    );
  },
}];

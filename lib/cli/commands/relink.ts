import { print, printJson, say } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { needCommit, short } from "../../git/commits.ts";
import { currentRepository } from "../../git/repository.ts";
import { linksFor, originsOf } from "../../history/relink.ts";
import { addMissingLinks } from "../../links/store.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { DRY_RUN_OPTION, linkCells } from "../marks_view.ts";
import { printTable } from "../terminal.ts";

export const commands: Command[] = [{
  name: "relink",
  operands: "<merged>",
  summary: "Give a squash or rebase merge the sessions of its source commits",
  options: {
    "--from <source>": "The branch as it was before the merge: a ref or a range",
    ...DRY_RUN_OPTION,
    ...JSON_OPTION,
  },
  examples: ["byline relink main --from feature", "byline relink HEAD --from base..feature --json"],
  async run([revision], flags) {
    const [repository, from, dryRun] = [
      currentRepository(),
      flags.need("from"),
      flags.has("dry-run"),
    ];
    const merged = await needCommit(revision!);
    const origins = await originsOf(repository, merged, from);
    if (!origins) {
      if (flags.has("json")) printJson({ kind: null, commits: [], links: [], dry_run: dryRun });
      say(
        `${short(merged)} does not make the changes of '${from}', so nothing was linked`,
        "give the squash commit, or the last commit of a rebase merge",
      );
      return 1;
    }
    const wanted = await linksFor(origins);
    const links = await addMissingLinks(repository, wanted, { reason: "relink", dryRun });
    if (flags.has("json")) printJson({ ...origins, links, dry_run: dryRun });
    else {
      const count = plural(origins.commits.flatMap(({ sources }) => sources).length, "commit");
      print(
        `${short(merged)} is a ${origins.kind} of ${count}${links[0] ? "" : " with no session"}`,
      );
      printTable(links.map((link) => linkCells(link, dryRun)));
    }
    for (const id of origins.unconfirmed) say(`found no copy of ${short(id)}, so it gave no link`);
  },
}];

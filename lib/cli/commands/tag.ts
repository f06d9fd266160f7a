import { UserError } from "../../base/errors.ts";
import { print, printable, printJson, say } from "../../base/print.ts";
import { plural, someOf } from "../../base/text.ts";
import { shortName } from "../../git/refs.ts";
import { currentRepository } from "../../git/repository.ts";
import { runRepositoryHook } from "../../hook/chain.ts";
import { resolveSession } from "../../hook/session.ts";
import { PUBLISHED, tagByHand } from "../../push/by_hand.ts";
import { named } from "../../push/retag.ts";
import { rewriteLines } from "../../push/rewrite_refs.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { givenSession } from "../session_name.ts";

export const commands: Command[] = [{
  name: "tag",
  operands: "<range...>",
  summary: "Give untagged commits the session's tag, moving the branches that hold them",
  options: {
    "--session <id>": "Tag with this session, not the current one",
    "--force": "Also rewrite commits that a remote already has",
    "-n, --dry-run": "Say what would be tagged, and change nothing",
    ...JSON_OPTION,
  },
  examples: ["byline tag origin/main..HEAD", "byline tag HEAD --dry-run"],
  async run(ranges, flags): Promise<number> {
    const repository = currentRepository();
    const id = givenSession(flags) ?? await currentSession();
    const dryRun = flags.has("dry-run");
    const by = { name: "tag", repository, session: { id } };
    const { tagged, moves, refused, rewrites } = await tagByHand(by, ranges, {
      force: flags.has("force"),
      dryRun,
    });
    if (rewrites.length > 0) {
      await runRepositoryHook("post-rewrite", ["rebase"], {
        input: rewriteLines(rewrites),
        outsideHooksPath: true,
      });
    }
    const refs = moves.map(({ name }) => name);
    if (flags.has("json")) {
      printJson({
        session: id,
        tagged,
        refs,
        rewritten: Object.fromEntries(rewrites),
        refused: Array.from(refused, ([reason, commits]) => ({ reason, commits })),
      });
    } else if (tagged.length > 0) {
      const what = `${plural(tagged.length, "commit")} on ${someOf(refs.map(shortName))}`;
      print(printable(`${dryRun ? "would tag" : "tagged"} ${what} with session ${id}`));
    } else if (refused.size === 0) print("no untagged commits");
    for (const [reason, ids] of refused) {
      const hint = reason === PUBLISHED ? "add --force to rewrite it all the same" : undefined;
      say(`cannot tag ${named(ids)}: ${reason}`, hint);
    }
    return refused.size > 0 ? 1 : 0;
  },
}];

async function currentSession(): Promise<string> {
  const { session, problem } = await resolveSession();
  if (session) return session.id;
  throw new UserError(problem ?? "no session", "name one with --session <id>");
}

// The moment of a re-tag at which history changes, and what follows any rewrite.
import { someOf } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { asLines } from "../git/objects.ts";
import type { Ref } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { logRewrites, type Rewrite } from "../journal/rewrites.ts";
import { failOpen, type Reporter, warn } from "../journal/warn.ts";
import type { RewritePlan } from "./rewrite_plan.ts";

/** Who is re-tagging, and where. */
export interface Rewriter extends Reporter {
  session: { id: string };
  repository: Repository;
}

/**
 * Moves every branch of a plan, or none if any has moved since it was read; then carries notes and
 * links over and logs the rewrite. Never run it in a budget, which could end it halfway. Once the
 * branches have moved it does not throw.
 */
export async function moveRefs(
  by: Rewriter,
  { moves, left }: RewritePlan,
  replacements: Map<string, string>,
  refs: Ref[],
): Promise<Rewrite[]> {
  const updates = moves.map(({ name, id }) => `update ${name} ${replacements.get(id)} ${id}`);
  const reason = `byline: tag with session ${by.session.id}`;
  // With `start`, input that is cut short aborts the transaction, where it would else commit a part.
  const input = asLines(["start", ...updates, "commit"]);
  await git(["update-ref", "--create-reflog", "--no-deref", "-m", reason, "--stdin"], { input })
    .bytes();

  const pairs = [...replacements];
  await failOpen(by, "log the re-tag", () => {
    logRewrites(by.session.id, "retag", by.repository.commonDir, pairs);
  });
  if (refs.some(({ name }) => name.startsWith("refs/notes/"))) {
    await failOpen(by, "copy notes to the tagged commits", () => copyNotes(pairs));
    await failOpen(by, "carry links to the tagged commits", async () => {
      await (await import("../links/rewrites.ts")).followRewrites(pairs, by.repository);
    });
  }
  if (left.length > 0) await warn(by, `still on the untagged commits: ${someOf(left)}`);
  return pairs;
}

/** Rewrites as git gives them to `post-rewrite`. */
export function rewriteLines(pairs: Rewrite[]): string {
  return asLines(pairs.map((pair) => pair.join(" ")));
}

/** Copies the notes that a rebase would, and those of the default notes ref. */
async function copyNotes(pairs: Rewrite[]): Promise<void> {
  const config = await gitConfig();
  const refs = [
    Deno.env.get("GIT_NOTES_REF") ?? config.get("core.notesRef") ?? "refs/notes/commits",
    Deno.env.get("GIT_NOTES_REWRITE_REF") ?? config.all("notes.rewriteRef").map((e) => e.value),
  ];
  await git(["notes", "copy", "--for-rewrite=rebase", "--stdin"], {
    input: rewriteLines(pairs),
    env: { GIT_NOTES_REWRITE_REF: [...new Set(refs.flat())].join(":") },
  }).bytes();
}

import { readAll } from "../base/files.ts";
import { decode } from "../base/text.ts";
import { preloadConfig } from "../git/config.ts";
import { currentRepository } from "../git/repository.ts";
import { sessionStart } from "../journal/session_start.ts";
import { failOpen, type Reporter, warn } from "../journal/warn.ts";
import { noteWorkTree } from "../journal/work_trees.ts";
import type { Hook } from "./call.ts";
import { resolveSession } from "./session.ts";

/** Imports one of the entry points in `hooks/`. */
export type HookLoader = () => Promise<{ default: Hook }>;

/** Git's input, for the hooks where byline reads it. */
export function readInput(name: string): Uint8Array | undefined {
  if (name !== "pre-push" && name !== "post-rewrite") return undefined;
  return readAll(Deno.stdin);
}

/** Does byline's own work in a hook and says whether git must stop. A failure is only a warning. */
export async function doWork(
  name: string,
  args: string[],
  input: Uint8Array | undefined,
  load: HookLoader,
): Promise<boolean> {
  const reporter: Reporter = { name };
  const verdict = await failOpen(reporter, `finish ${name}`, async () => {
    const repository = reporter.repository = currentRepository();
    preloadConfig(repository);
    const { session, problem } = await resolveSession();
    reporter.session = session;
    if (problem && name !== "commit-msg") await warn(reporter, problem);
    if (session && session.source !== "agent") {
      await failOpen(reporter, "keep the session's state", () => {
        sessionStart(session);
        if (name === "prepare-commit-msg") noteWorkTree(session.id, repository.root);
      });
    }
    const hook = (await load()).default;
    return await hook({ name, args, input: input ? decode(input) : "", repository, session });
  });
  return verdict === "stop";
}

import { decode } from "../base/text.ts";
import { currentRepository } from "../git/repository.ts";
import { sessionStart } from "../journal/session_start.ts";
import { failOpen, type Reporter, warn } from "../journal/warn.ts";
import type { Hook } from "./call.ts";
import { resolveSession } from "./session.ts";

/** Imports one of the entry points in `hooks/`. */
export type HookLoader = () => Promise<{ default: Hook }>;

/** Git's input, for the hooks where byline reads it. */
export async function readInput(name: string): Promise<Uint8Array | undefined> {
  if (name !== "pre-push" && name !== "post-rewrite") return undefined;
  return new Uint8Array(await new Response(Deno.stdin.readable).arrayBuffer());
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
    const { session, problem } = await resolveSession();
    reporter.session = session;
    if (problem && name !== "commit-msg") await warn(reporter, problem);
    if (session) await failOpen(reporter, "note the session's start", () => sessionStart(session));
    const hook = (await load()).default;
    return await hook({ name, args, input: input ? decode(input) : "", repository, session });
  });
  return verdict === "stop";
}

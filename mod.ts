/**
 * What it takes to compile a git hook of your own on byline's rules.
 *
 * ```ts
 * import { resolveSession, runRepositoryHook, tagMessage } from "./mod.ts";
 *
 * // prepare-commit-msg
 * const code = await runRepositoryHook("prepare-commit-msg", Deno.args);
 * const { session } = await resolveSession();
 * if (code === 0 && session) {
 *   const file = Deno.args[0]!;
 *   await Deno.writeTextFile(file, tagMessage(await Deno.readTextFile(file), [session.id]));
 * }
 * Deno.exit(code);
 * ```
 *
 * @module
 */

export { type ChainOptions, runRepositoryHook } from "./lib/hook/chain.ts";
export { resolveSession } from "./lib/hook/session.ts";
export { linkPattern } from "./lib/session/link.ts";
export type { Resolution, Session } from "./lib/session/resolve.ts";
export { sessionsIn, tagMessage, type TagOptions } from "./lib/trailer/tag.ts";
export { checkHeader, checkTrailer, markHeader, readMark } from "./lib/attribution/mark.ts";
export type { Mark, MarkFault, MarkOptions } from "./lib/attribution/mark.ts";

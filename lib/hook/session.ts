import { launcherSession, type Resolution } from "../session/resolve.ts";

/** The session in force: `BYLINE_SESSION`, else the session file, else the id an agent exports. */
export async function resolveSession(): Promise<Resolution> {
  const launched = await launcherSession();
  if (launched.session) return launched;
  const exported = await (await import("../agents/environment.ts")).exportedSession();
  return { session: exported.session, problem: launched.problem ?? exported.problem };
}

import { launcherSession, type Resolution } from "../session/resolve.ts";

/** The variables in which agents export their session id to the commands that they run. */
export function sessionVariables(): string[] {
  return [];
}

/** The session of the agent whose shell this is. */
export function exportedSession(): Promise<Resolution> {
  return launcherSession();
}

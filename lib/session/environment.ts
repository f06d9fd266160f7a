// What the environment alone decides, with no need for git's config.
import { UserError } from "../base/errors.ts";

/** The folder for logs, captures and journals. */
export function artifactsFolder(): string {
  const state = Deno.env.get("XDG_STATE_HOME");
  const home = Deno.env.get("HOME");
  const folder = Deno.env.get("BYLINE_ARTIFACTS") ||
    (state?.startsWith("/") ? `${state}/byline` : home && `${home}/.local/state/byline`);
  // A relative path would land in whichever work tree the hook runs in.
  if (folder?.startsWith("/")) return folder.replace(/(?<=.)\/+$/, "");
  throw new UserError(
    folder ? `the artifacts folder '${folder}' is not an absolute path` : "no artifacts folder",
    "set BYLINE_ARTIFACTS to an absolute path",
  );
}

/** The folder for what byline remembers during a session. */
export function stateFolder(sessionId: string): string {
  return `${artifactsFolder()}/state/${sessionId}`;
}

/** Where the session file is when `BYLINE_SESSION_FILE` does not say. */
export const DEFAULT_SESSION_FILE = "/var/run/byline/session";

/** The file whose first line is the session id. */
export function sessionFile(): string {
  return Deno.env.get("BYLINE_SESSION_FILE") || DEFAULT_SESSION_FILE;
}

/** The folder of the organisation's policy. */
export function policyFolder(): string {
  return Deno.env.get("BYLINE_POLICY_DIR") || "/etc/byline";
}

/** Whether `BYLINE_HOOKS=0` has switched byline's own work off for this command. */
export function switchedOff(): boolean {
  return Deno.env.get("BYLINE_HOOKS") === "0";
}

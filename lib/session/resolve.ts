import { messageOf } from "../base/errors.ts";
import { readText, stat } from "../base/files.ts";
import { sessionFile } from "./environment.ts";
import { cleanId, ID_RULE } from "./id.ts";

/** The session that work is attributed to. */
export interface Session {
  id: string;
  /** Where the id came from: `BYLINE_SESSION`, the session file, or the agent itself. */
  source: "variable" | "file" | "agent";
  /** The agent that exported the id, when that is the source. */
  agent?: string;
}

/** A session, a problem worth a warning, both or neither. */
export interface Resolution {
  session?: Session;
  problem?: string;
}

/** The session that whoever launched the agent set: `BYLINE_SESSION`, else the session file. */
export async function launcherSession(): Promise<Resolution> {
  const variable = Deno.env.get("BYLINE_SESSION")?.trim();
  if (variable) return await resolveId(variable, "BYLINE_SESSION", { source: "variable" });
  const file = sessionFile();
  let line: string | undefined;
  try {
    line = readText(file)?.trimStart().split(/[\r\n]/, 1)[0]?.trim();
  } catch (error) {
    return { problem: `cannot read the session file '${file}': ${messageOf(error)}` };
  }
  if (!line) return {};
  if (/[\0\ufffd]/.test(line)) return { problem: `the session file '${file}' is not UTF-8 text` };
  return await resolveId(line, `the session file '${file}'`, { source: "file" });
}

/** The session that `given` names. `origin` says where it was found, for the warning. */
export async function resolveId(
  given: string,
  origin: string,
  rest: Omit<Session, "id">,
): Promise<Resolution> {
  const id = await cleanId(given);
  if (id === given) return { session: { id, ...rest } };
  return id === undefined
    ? { problem: `${origin} holds no usable session id (${ID_RULE})` }
    : { session: { id, ...rest }, problem: `using session id '${id}' for ${origin} (${ID_RULE})` };
}

/** When the session file was written, in milliseconds since the epoch. */
export function sessionFileTime(): number | undefined {
  return stat(sessionFile())?.mtime?.getTime();
}

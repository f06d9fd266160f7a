// How a session may be named on the command line.
import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions } from "../journal/read.ts";
import { rewriteLogPath } from "../journal/rewrites.ts";
import { ID_RULE, isSessionId } from "../session/id.ts";
import type { Flags } from "./command.ts";

/** The id in a name, which may be copied from a note or a log: `byline:<agent>/<id>`. */
export function idIn(name: string): string {
  return name.replace(/^(byline|wrote|inferred|replayed):[\w.-]+\//, "");
}

/** The id that `--session` gives, for a command that will write it down. */
export function givenSession(flags: Flags): string | undefined {
  const id = flags.get("session");
  if (id === undefined || isSessionId(id)) return id;
  throw new UserError(`'${id}' is not a session id`, ID_RULE);
}

/** Whether this machine has a journal or a rewrite log of the session. */
export function isRecorded(id: string): boolean {
  return isSessionId(id) && !!(stat(journalPath(id)) ?? stat(rewriteLogPath(id)));
}

/** The one journaled session that an id stands for: itself, or one that starts or ends with it. */
export function fullId(part: string): string | undefined {
  if (isRecorded(part)) return part;
  const fits = (id: string): boolean => id.startsWith(part) || id.endsWith(part);
  const [id, other] = part.length < 4 ? [] : journaledSessions().filter(fits);
  if (other) throw new UserError(`'${part}' fits several sessions`, `try ${id} or ${other}`);
  return id;
}

import { makeFolder, stat } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { stateFolder } from "../session/environment.ts";
import { type Session, sessionFileTime } from "../session/resolve.ts";

/** The empty file whose time is when byline first saw an id in `BYLINE_SESSION`. */
function firstSeenPath(id: string): string {
  return `${stateFolder(id)}/first-seen`;
}

/**
 * When a session began, in milliseconds since the epoch. The first call for an id from
 * `BYLINE_SESSION` fixes its start. An id that an agent exported has none that can be trusted.
 */
export function sessionStart({ id, source }: Session): number | undefined {
  if (source !== "variable") return source === "file" ? sessionFileTime() : undefined;
  const path = firstSeenPath(id);
  if (!stat(path)) {
    makeFolder(dirname(path));
    Deno.openSync(path, { append: true, create: true, mode: 0o600 }).close();
  }
  return stat(path)?.mtime?.getTime();
}

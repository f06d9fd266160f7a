// Where a session has committed. No runtime starts after a plain commit, so its id is not known
// until someone comes back to look.
import { appendPrivate, readText } from "../base/files.ts";
import { records } from "../base/text.ts";
import { stateFolder } from "../session/environment.ts";

const PREFIX = "v1 ";

function listPath(id: string): string {
  return `${stateFolder(id)}/work-trees`;
}

/** The work trees that a session has been noted in. */
export function notedWorkTrees(id: string): string[] {
  const entries = records(readText(listPath(id)) ?? "", "\0");
  return [...new Set(entries)].flatMap((e) => e.startsWith(PREFIX) ? e.slice(PREFIX.length) : []);
}

/** Notes that a session is making a commit in a work tree. */
export function noteWorkTree(id: string, root: string): void {
  if (!notedWorkTrees(id).includes(root)) appendPrivate(listPath(id), `${PREFIX}${root}\0`);
}

import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions, readJournal } from "../journal/read.ts";

/** One journal. */
export interface Source {
  id: string;
  /** An absolute path. */
  artifacts: string;
}

/**
 * The journals in some artifacts folders. Of copies of one journal, such as two uploads from one
 * sandbox, only the longest is kept; journals that merely share an id are all kept.
 *
 * @throws {UserError} when a folder is missing, or none has a journal
 */
export function journalsIn(folders: string[]): Source[] {
  const found = new Map<string, Source>();
  for (const folder of folders) {
    if (!stat(folder)?.isDirectory) {
      throw new UserError(`nothing is recorded in '${folder}': it is not a folder`, HINT);
    }
    const artifacts = Deno.realPathSync(folder);
    for (const id of journaledSessions(artifacts)) {
      const source = { id, artifacts };
      const key = `${id} ${firstHash(source) ?? artifacts}`;
      const copy = found.get(key);
      if (!copy || size(source) > size(copy)) found.set(key, source);
    }
  }
  if (found.size > 0) return [...found.values()];
  const where = folders.length === 1 ? `'${folders[0]}'` : "any of the folders";
  throw new UserError(`no journal in ${where}`, HINT);
}

const HINT = "name artifacts folders, each holding sessions/<id>.jsonl";

function firstHash({ id, artifacts }: Source): string | undefined {
  const [first] = readJournal(id, artifacts);
  return first?.hash;
}

function size({ id, artifacts }: Source): number {
  return stat(journalPath(id, artifacts))?.size ?? 0;
}

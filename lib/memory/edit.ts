import { UserError } from "../base/errors.ts";
import { listFolder, makeFolder, replaceFile } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { redact } from "../base/redact.ts";
import { encode, sha256 } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { formatMemory, type Memory } from "./format.ts";
import { MEMORY_FOLDER, memoryFolder } from "./read.ts";

/** A memory's id, and its file from the repository's root. */
export interface Saved {
  id: string;
  file: string;
}

/**
 * Writes a memory into the work tree. Its id comes from its content, so two branches never choose
 * one id for different memories, and saying the same twice changes nothing.
 *
 * @throws {UserError} when the text is empty, too long, or holds a credential
 */
export async function remember(
  repository: Repository,
  given: Pick<Memory, "kind" | "text" | "path" | "session">,
): Promise<Saved> {
  const text = given.text.replace(/\r\n?/g, "\n").trim();
  if (repository.root === repository.commonDir) {
    throw new UserError("a bare repository has no work tree to keep a memory in", "use a clone");
  }
  if (!text) throw new UserError("the memory is empty", "say what should be remembered");
  if (/[\0\ufffd]/.test(text)) throw new UserError("the memory is not UTF-8 text");
  const id = (await sha256(JSON.stringify([given.kind, given.path, text]))).slice(0, 10);
  const [author, date] = [await authorName(repository), new Date().toISOString().slice(0, 10)];
  const content = encode(formatMemory({ ...given, id, author, date, text }));
  if (content.length > LIMITS.memoryBytes) {
    const hint = "keep the point, and name the file that has the rest";
    throw new UserError(`the memory is larger than ${LIMITS.memoryBytes} bytes`, hint);
  }
  if (redact(text) !== text) {
    const hint = "name the secret without its value: memories are committed";
    throw new UserError("the memory seems to hold a credential", hint);
  }
  const folder = memoryFolder(repository);
  makeFolder(folder, 0o777);
  if (!listFolder(folder).includes(`${id}.md`)) replaceFile(`${folder}/${id}.md`, content, "umask");
  return { id, file: `${MEMORY_FOLDER}/${id}.md` };
}

/**
 * Removes a memory from the work tree. An approved one counts until that reaches the default branch.
 *
 * @throws {UserError} when the work tree has no such memory
 */
export function forget(repository: Repository, id: string): Saved {
  const folder = memoryFolder(repository);
  if (!listFolder(folder).includes(`${id}.md`)) {
    throw new UserError(`no memory '${id}' in the work tree`, "see 'byline memory list'");
  }
  Deno.removeSync(`${folder}/${id}.md`);
  return { id, file: `${MEMORY_FOLDER}/${id}.md` };
}

async function authorName({ root }: Repository): Promise<string> {
  return (await git(["var", "GIT_AUTHOR_IDENT"], { cwd: root }).text().catch(() => {
    throw new UserError("git does not know the author", "set user.name and user.email");
  })).replace(/ <.*/s, "");
}

// `git notes` takes a process per note, and two writers can lose each other's work. Here any number
// of notes are read by one or two processes, and written by one compare-and-swap.
import { fromByteString, toByteString } from "../base/text.ts";
import { readObjects } from "./batch.ts";
import { git, GitError, type GitOptions } from "./run.ts";

/** The note on one object. */
export interface Note {
  /** Where it is in the notes tree, which git splits into folders as it grows. */
  path: string;
  bytes: Uint8Array;
}

/** Notes by the full id of their object, as a notes ref had them at `tip`. */
export interface Notes {
  tip?: string;
  notes: Map<string, Note>;
}

/** A notes commit to make. */
export interface NotesChange {
  message: string;
  /** The new content of each note that changes; empty removes it. */
  contents: Map<string, Uint8Array>;
  /** A second parent. */
  merge?: string;
}

/** Above this many objects, listing the whole tree is quicker than looking each one up. */
const FEW = 64;
const FANOUTS = [0, 1, 2, 3];
const ATTEMPTS = 30;

/** The notes that `ref` has for some objects (full ids), or for all. A missing ref has none. */
export async function readNotes(
  ref: string,
  objects?: string[],
  options?: GitOptions,
): Promise<Notes> {
  const few = objects && objects.length <= FEW;
  let paths = few ? objects.flatMap((id) => FANOUTS.map((depth) => pathOf(id, depth))) : [];
  let [tip, ...blobs] = await readObjects([ref, ...paths.map((path) => `${ref}:${path}`)], options);
  if (tip && !few) {
    const wanted = objects && new Set(objects);
    const entries = [...await listNotes(tip.id, options)].filter(([id]) => wanted?.has(id) ?? true);
    const ids = [...new Set(entries.map(([, { blob }]) => blob))];
    const byId = new Map((await readObjects(ids, options)).map((blob) => [blob?.id, blob]));
    paths = entries.map(([, { path }]) => path);
    blobs = entries.map(([, { blob }]) => byId.get(blob));
  }
  const notes = new Map<string, Note>();
  for (const [i, path] of paths.entries()) {
    const blob = blobs[i];
    if (blob?.type === "blob") notes.set(path.replaceAll("/", ""), { path, bytes: blob.bytes });
  }
  return { tip: tip?.id, notes };
}

/** Where the note on each object is in a notes commit, without reading any. */
export async function listNotes(
  tip: string,
  options?: GitOptions,
): Promise<Map<string, { path: string; blob: string }>> {
  const found = new Map<string, { path: string; blob: string }>();
  for (const line of await git(["ls-tree", "-r", "-z", "--full-tree", tip], options).lines("\0")) {
    const [, blob, path = ""] = /^\d+ blob (\w+)\t((?:[\da-f]{2}\/)*[\da-f]+)$/.exec(line) ?? [];
    const id = path.replaceAll("/", "");
    if (blob?.length === id.length) found.set(id, { path, blob });
  }
  return found;
}

/**
 * Gives `edit` each object's note (empty for none) and stores what it returns; undefined leaves a
 * note as it is. When another writer gets in between, it starts again from the notes that one left.
 */
export async function updateNotes(
  ref: string,
  objects: string[],
  message: string,
  edit: (object: string, note: Uint8Array) => Uint8Array | undefined,
  options?: GitOptions,
): Promise<void> {
  for (let attempt = 1;; attempt++) {
    const [before, committer] = await Promise.all([
      readNotes(ref, objects, options),
      identity(options),
    ]);
    const contents = new Map<string, Uint8Array>();
    for (const id of objects) {
      const content = edit(id, before.notes.get(id)?.bytes ?? new Uint8Array());
      if (content) contents.set(id, content);
    }
    if (contents.size === 0) return;
    try {
      return await commitNotes(ref, before, { message, contents }, options, committer);
    } catch (error) {
      // Exit code 1 is a ref that moved or is locked; anything else would only fail again.
      if (!(error instanceof GitError) || error.code !== 1 || attempt === ATTEMPTS) throw error;
      await new Promise((resume) => setTimeout(resume, Math.random() * 5 * attempt));
    }
  }
}

/**
 * Commits a change on top of the notes that were read. `fast-import` moves a ref only to a
 * descendant of its present value, which makes this a compare-and-swap.
 *
 * @throws {GitError} with code 1 when the ref has moved since
 */
export async function commitNotes(
  ref: string,
  { tip, notes }: Notes,
  { message, contents, merge }: NotesChange,
  options?: GitOptions,
  committer?: string,
): Promise<void> {
  const lines = [`commit ${ref}`, `committer ${committer ?? await identity(options)}`];
  lines.push("data <<END", message, "END");
  if (tip) lines.push(`from ${tip}`);
  if (merge) lines.push(`merge ${merge}`);
  for (const [id, bytes] of contents) {
    // Git reads a tree of mixed depths, so a new note goes one folder down however many there are.
    const path = notes.get(id)?.path ?? pathOf(id, 1);
    if (bytes.length === 0) lines.push(`D ${path}`);
    else lines.push(`M 100644 inline ${path}`, `data ${bytes.length}`, toByteString(bytes));
  }
  const input = fromByteString(`${lines.join("\n")}\n\ndone\n`);
  await git(["fast-import", "--quiet", "--done"], { ...options, input }).bytes();
}

function pathOf(id: string, depth: number): string {
  return id.slice(0, 2 * depth).replace(/../g, "$&/") + id.slice(2 * depth);
}

/** The committer of a notes commit, as a byte string. A CI job often has none set. */
async function identity(options?: GitOptions): Promise<string> {
  const { code, stdout } = await git(["var", "GIT_COMMITTER_IDENT"], options).result();
  return code === 0
    ? toByteString(stdout).trim()
    : `byline <byline@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
}

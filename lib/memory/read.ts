import { messageOf, UserError } from "../base/errors.ts";
import { ifPresent, listFolder } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { basename } from "../base/paths.ts";
import { readObjects } from "../git/batch.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn, optionsFor } from "../policy/git.ts";
import { type Memory, parseMemory } from "./format.ts";

/** Where memories are, from a repository's root. */
export const MEMORY_FOLDER = ".byline/memory";

/** The memories that could be read, and why each other file could not. */
export interface Shelf {
  memories: Memory[];
  problems: string[];
}

/** A memory's file; one that is too large has no bytes. */
type MemoryFile = [name: string, bytes: Uint8Array | undefined];

const FILE_NAME = /^\w[\w.-]*$/;

/** The memories in a commit. */
export async function committedMemories(repository: Repository, commit: string): Promise<Shelf> {
  const args = ["ls-tree", "-z", "--long", "--full-tree", commit, "--", `${MEMORY_FOLDER}/`];
  const entries = (await gitIn(repository, args).lines("\0")).flatMap((line) => {
    const [, blob, size, path = ""] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
    return blob ? { blob, fits: Number(size) <= LIMITS.memoryBytes, name: basename(path) } : [];
  });
  const small = entries.filter(({ fits }) => fits).map(({ blob }) => blob);
  const objects = await readObjects(small, optionsFor(repository));
  const contents = new Map(objects.map((object) => [object?.id, object?.bytes]));
  return shelve(entries.map(({ name, blob }) => [name, contents.get(blob)]));
}

/** The memories in the work tree. */
export function workingMemories(repository: Repository): Shelf {
  const folder = memoryFolder(repository);
  return shelve(
    listFolder(folder).flatMap((name): MemoryFile[] => {
      const { isFile, size } = Deno.lstatSync(`${folder}/${name}`);
      if (!isFile) return [];
      return [[
        name,
        size <= LIMITS.memoryBytes ? Deno.readFileSync(`${folder}/${name}`) : undefined,
      ]];
    }),
  );
}

/**
 * The work tree's folder of memories.
 *
 * @throws {UserError} when a symlink leads there: a clone could aim it at any folder of the machine
 */
export function memoryFolder({ root }: Repository): string {
  for (const path of [".byline", MEMORY_FOLDER]) {
    if (ifPresent(() => Deno.lstatSync(`${root}/${path}`))?.isDirectory === false) {
      throw new UserError(`'${path}' is not a plain folder`, "remove it, or make it one");
    }
  }
  return `${root}/${MEMORY_FOLDER}`;
}

function shelve(files: MemoryFile[]): Shelf {
  const shelf: Shelf = { memories: [], problems: [] };
  for (const [name, bytes] of files.filter(([name]) => /(?<!^readme)\.md$/i.test(name))) {
    try {
      if (!FILE_NAME.test(name)) throw new UserError("its name is not letters, digits and '._-'");
      if (!bytes) throw new UserError(`it is larger than ${LIMITS.memoryBytes} bytes`);
      shelf.memories.push(parseMemory(name.slice(0, -".md".length), bytes));
    } catch (error) {
      shelf.problems.push(`cannot read '${MEMORY_FOLDER}/${name}': ${messageOf(error)}`);
    }
  }
  const timeOf = ({ date = "" }: Memory): number => Date.parse(date) || 0;
  shelf.memories.sort((a, b) => timeOf(b) - timeOf(a));
  return shelf;
}

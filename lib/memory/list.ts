import { UserError } from "../base/errors.ts";
import { inside, resolve } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import type { Repository } from "../git/repository.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Memory } from "./format.ts";
import { committedMemories, type Shelf, workingMemories } from "./read.ts";

/** A memory, and whether it has been through review. */
export interface Listed extends Memory {
  status: "approved" | "proposed";
}

/** The memories on the default branch, at the tip that the session's policy is pinned to. */
export async function approvedMemories(repository: Repository, session?: string): Promise<Shelf> {
  const commit = (await loadPolicy(repository, session)).defaultBranch?.commit;
  return commit ? await committedMemories(repository, commit) : { memories: [], problems: [] };
}

/** The approved memories, then those that only the work tree has, or has in other words. */
export async function listMemories(
  repository: Repository,
  { session, path }: { session?: string; path?: string },
): Promise<{ memories: Listed[]; problems: string[] }> {
  const approved = await approvedMemories(repository, session);
  const working = workingMemories(repository);
  const reviewed = new Set(approved.memories.map((memory) => JSON.stringify(memory)));
  const proposed = working.memories.filter((memory) => !reviewed.has(JSON.stringify(memory)));
  const memories = [
    ...approved.memories.map((memory): Listed => ({ ...memory, status: "approved" })),
    ...proposed.map((memory): Listed => ({ ...memory, status: "proposed" })),
  ];
  return {
    memories: memories.filter((memory) => concerns(memory, path)),
    problems: [...new Set([...approved.problems, ...working.problems])],
  };
}

/** Whether a memory is about `path`, a folder above it, or something in it. */
export function concerns(memory: Memory, path: string | undefined): boolean {
  if (!memory.path || !path) return true;
  return (inside(memory.path, path) ?? inside(path, memory.path)) !== undefined;
}

/**
 * A path given in the folder `cwd`, from the repository's root; undefined for the root itself.
 *
 * @throws {UserError} when it is outside the repository
 */
export function pathIn({ root }: Repository, cwd: string, given?: string): string | undefined {
  if (given === undefined) return undefined;
  const absolute = resolve(Deno.realPathSync(cwd), given);
  const path = inside(root, absolute) ??
    inside(root, realPath(absolute));
  if (path !== undefined) return path || undefined;
  throw new UserError(`'${given}' is outside the repository`, `name a path under '${root}'`);
}

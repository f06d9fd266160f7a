import { readText } from "../base/files.ts";
import { records } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { git, type GitCommand, type GitOptions } from "../git/run.ts";

const AS_STORED = {
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_GRAFT_FILE: "/dev/null/none",
  GIT_NO_LAZY_FETCH: "1",
  // Stops the lazy fetch of a git that is too old for the variable above.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_FLUSH: "0",
};

/** Git on the objects as they are stored: no replacement, no graft, no fetch in a partial clone. */
export function rawGit(args: string[], options: GitOptions = {}): GitCommand {
  return git(args, { ...options, env: { ...AS_STORED, ...options.env } });
}

/** One line for each item, as git's `--stdin` options take them. */
export function asLines(items: Iterable<string>): string {
  return Array.from(items, (item) => `${item}\n`).join("");
}

/** The id that each expression names, or undefined where this clone holds no such object. */
export async function lookUp(names: string[], cwd?: string): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"];
  const lines = await rawGit(args, { cwd, input: asLines(names) }).lines();
  return lines.map((line) => /^([0-9a-f]+) (?:commit|tag|tree|blob)$/.exec(line)?.[1]);
}

/** The commit that each id is or tags, for those that lead to a commit held here. */
export async function peel(ids: string[], cwd?: string): Promise<Map<string, string>> {
  const commits = await lookUp(ids.map((id) => `${id}^{commit}`), cwd);
  return new Map(ids.flatMap((id, i) => commits[i] ? [[id, commits[i]]] : []));
}

/** The commits at which a shallow clone's history is cut off. */
export function shallowCommits({ commonDir }: Repository): string[] {
  return records(readText(`${commonDir}/shallow`) ?? "");
}

/** An id, shortened for a message. */
export function short(id: string): string {
  return id.slice(0, 10);
}

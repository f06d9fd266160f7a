import { toByteString } from "../base/text.ts";
import { readObjects } from "./batch.ts";
import { git, type GitCommand, type GitOptions } from "./run.ts";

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

/** Each commit's stored bytes, one character for each. */
export async function readRaw(ids: string[], cwd?: string): Promise<Map<string, string>> {
  const objects = await readObjects(ids, { cwd, env: AS_STORED });
  return new Map(objects.flatMap((found) => found ? [[found.id, toByteString(found.bytes)]] : []));
}

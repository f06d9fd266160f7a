// Commits agents' project files on a branch of their own, with no work tree and no index of the user's.
import type { Adapter } from "../adapters/adapter.ts";
import { messageOf, UserError } from "../base/errors.ts";

import { decode } from "../base/text.ts";
import { readObjects } from "../git/batch.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import type { DefaultBranch } from "../policy/types.ts";
import { withScratchFolder } from "../session/scratch.ts";
import { exactText, withByline } from "./merge.ts";
import { filesOf, type Setup } from "./wiring.ts";

/** The subject of the commit and the title of its pull request. */
export const TITLE = "Add byline's hooks for coding agents";

/** The body of both. */
export const BODY =
  "They record which agent wrote which files, and apply the repository's policy.\n" +
  "Where byline is not installed they do nothing.";

/** A file of a commit. */
interface Entry {
  mode: string;
  bytes: Uint8Array;
}

/** A file as it should be. */
interface Edit {
  path: string;
  mode: string;
  text: string;
}

/** What is proposed. With no `files`, the base has everything already. */
export interface Proposal {
  branch: string;
  commit?: string;
  files: string[];
}

/**
 * Puts the agents' files, merged with the base's, on `branch`. A branch that is there already is
 * built on, so nothing on it is lost.
 */
export async function propose(
  { root: cwd }: Repository,
  base: DefaultBranch,
  branch: string,
  adapters: Adapter[],
  optIns: string[],
): Promise<Proposal> {
  const ref = `refs/heads/${branch}`;
  if (branch === base.name || await git(["check-ref-format", ref]).maybe() === undefined) {
    throw new UserError(`cannot use '${branch}' as the branch`, "give another with '--branch'");
  }
  const needed = await editsTo(cwd, base.commit, adapters, optIns);
  if (needed.length === 0) return { branch, files: [] };
  const files = needed.map(({ path }) => path);
  const [tip] = await readObjects([ref], { cwd });
  const edits = tip ? await editsTo(cwd, tip.id, adapters, optIns) : needed;
  if (edits.length === 0) return { branch, commit: tip!.id, files };
  if ((await git(["worktree", "list", "--porcelain"], { cwd }).lines()).includes(`branch ${ref}`)) {
    throw new UserError(`branch '${branch}' is checked out`, "run 'byline agents install' there");
  }
  const commit = await commitEdits(cwd, tip?.id ?? base.commit, edits);
  await git(["update-ref", "-m", TITLE, ref, commit, tip?.id ?? ""], { cwd }).text();
  return { branch, commit, files };
}

async function editsTo(
  cwd: string,
  commit: string,
  adapters: Adapter[],
  optIns: string[],
): Promise<Edit[]> {
  const plan = (read: Setup["read"]): ReturnType<typeof filesOf> =>
    adapters.flatMap((one) => filesOf(one, { scope: "project", program: "byline", optIns, read }));
  // A first pass learns which files the adapters look at.
  const asked = new Set<string>();
  for (const { path } of plan((path) => void asked.add(path))) asked.add(path);
  const entries = await readEntries(cwd, commit, [...asked]);
  const files = plan((path) => entries.has(path) ? decode(entries.get(path)!.bytes) : undefined);
  return files.flatMap((file) => {
    const { path } = file;
    const entry = entries.get(path);
    try {
      if (entry && !entry.mode.startsWith("100")) throw new UserError("it is not a plain file");
      const before = entry && exactText(entry.bytes);
      const { text } = withByline(file, before);
      const mode = file.format === "script" && file.executable ? "100755" : entry?.mode ?? "100644";
      return text === before ? [] : { path, mode, text };
    } catch (error) {
      const problem = `cannot add to '${path}' of ${commit.slice(0, 7)}: ${messageOf(error)}`;
      throw new UserError(problem, "mend the file, or leave that agent out");
    }
  });
}

async function readEntries(
  cwd: string,
  commit: string,
  paths: string[],
): Promise<Map<string, Entry>> {
  if (paths.length === 0) return new Map();
  const lines = await git(["ls-tree", "-z", commit, "--", ...paths], { cwd }).lines("\0");
  const listed = lines.map((line) => line.split(/[ \t]/) as [string, string, string, string]);
  const objects = await readObjects(listed.map(([, , id]) => id), { cwd });
  return new Map(listed.map(([mode, , , path], i) => {
    return [path, { mode, bytes: objects[i]?.bytes ?? new Uint8Array() }];
  }));
}

function commitEdits(cwd: string, parent: string, edits: Edit[]): Promise<string> {
  return withScratchFolder({}, async (folder) => {
    const options = { cwd, env: { GIT_INDEX_FILE: `${folder}/index` } };
    await git(["read-tree", parent], options).text();
    // Unlike `--index-info`, this refuses to put a folder where a file or a link is.
    const additions = await Promise.all(edits.map(async ({ path, mode, text }) => {
      const id = await git(["hash-object", "-w", "--stdin"], { cwd, input: text }).text();
      return ["--cacheinfo", `${mode},${id},${path}`];
    }));
    await git(["update-index", "--add", ...additions.flat()], options).text();
    const tree = await git(["write-tree"], options).text();
    return await git(["commit-tree", "-p", parent, "-m", TITLE, "-m", BODY, tree], { cwd }).text();
  });
}

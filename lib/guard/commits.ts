import { UserError } from "../base/errors.ts";
import { decode } from "../base/text.ts";
import { readObjects } from "../git/batch.ts";
import { shallowCommits, shallowError } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn, mergeBase, optionsFor } from "../policy/git.ts";
import { type Addition, type Allowance, type Change, PATCH, readDiffs } from "./diff.ts";

/** A commit to judge. */
export interface Commit {
  id: string;
  parents: string[];
  message: string;
  /** How it differs from each parent; for a first commit, from nothing. */
  sides: Change[][];
}

const DIFF_TREE = ["diff-tree", "--stdin", "-r", "--root", "--always", "--ignore-submodules=none"];
const MERGES_AT_ONCE = 8;
/** Stands for the path in a finding about a commit's message. */
const MESSAGE = "(message)";

/**
 * The commits that `git rev-list <args>` gives, oldest first. `lines` are its input.
 *
 * @throws {UserError} when the history of one is cut off, so that its change is unknown
 */
export async function listCommits(
  repository: Repository,
  what: string,
  args: string[],
  lines?: string[],
): Promise<Commit[]> {
  const format = ["--parents", "--reverse", "--encoding=UTF-8", "--format=%B%x00"];
  const entries = await gitIn(repository, ["rev-list", ...format, ...args, "--"], lines)
    .lines("\0\n");
  const cut = new Set(shallowCommits(repository));
  const commits = entries.map((entry) => {
    const end = entry.indexOf("\n");
    const [, id = "", ...parents] = entry.slice(0, end).split(" ");
    if (cut.has(id)) throw shallowError(`check ${what}`);
    return { id, parents, message: entry.slice(end + 1) };
  });
  const pairs = commits.flatMap(({ id, parents }) => {
    return parents.length > 0 ? parents.map((parent) => `${id} ${parent}`) : [id];
  });
  const diffs = await compare(repository, pairs);
  await readTargets(repository, diffs.flat());
  let at = 0;
  return commits.map(({ id, parents, message }) => {
    return { id, parents, message, sides: diffs.slice(at, at += parents.length || 1) };
  });
}

/**
 * What each commit changed. For a merge that is what it decided: content that no parent had, and
 * any parent's change that it did not keep. Telling those from what it only brought in takes a
 * process a merge, which is spent only on a change that `matters`.
 */
export async function changesOf(
  repository: Repository,
  commits: Commit[],
  matters: (change: Change) => boolean,
): Promise<Change[]> {
  const merges = commits.filter(({ sides }) => sides.length > 1 && sides.flat().some(matters));
  const bases: (string | undefined)[] = [];
  while (bases.length < merges.length) {
    const some = merges.slice(bases.length, bases.length + MERGES_AT_ONCE);
    bases.push(...await Promise.all(some.map(({ parents }) => mergeBase(repository, parents))));
  }
  const since = await compare(
    repository,
    merges.flatMap(({ parents }, n) => parents.map((id) => `${id} ${bases[n] ?? id}`)),
  );
  const decisions = new Map(merges.map(({ id, sides }, n) => {
    const own = since.splice(0, sides.length);
    return [id, decided(sides, bases[n] ? own : undefined)];
  }));
  return commits.flatMap(({ id, sides }) => sides.length > 1 ? decisions.get(id) ?? [] : sides[0]!);
}

/** Some commits' messages, and the lines that they added; for a merge, those that no parent had. */
export async function additionsOf(
  repository: Repository,
  commits: Commit[],
  allowance: Allowance,
): Promise<Addition[]> {
  if (commits.length === 0) return [];
  const ids = commits.map(({ id }) => id);
  const diffs = await readDiffs(repository, [...DIFF_TREE, ...PATCH, "-c"], ids, allowance);
  const messages = commits.map(({ id, message }) => ({ path: MESSAGE, commit: id, text: message }));
  return [...diffs.flatMap(({ additions }) => additions), ...messages];
}

/** The changes for each `<commit> <commit to compare it with>`. */
async function compare(repository: Repository, pairs: string[]): Promise<Change[][]> {
  if (pairs.length === 0) return [];
  const diffs = await readDiffs(repository, [...DIFF_TREE, "--raw", "--no-renames"], pairs);
  if (diffs.length !== pairs.length) throw new UserError("git did not compare every commit");
  return diffs.map(({ changes }) => changes);
}

/**
 * A merge's own changes, from how it differs from each parent and what each parent had changed
 * since their base. Parents with no base made all that they hold.
 */
function decided(sides: Change[][], own: Change[][] | undefined): Change[] {
  const pathsOf = (changes: Change[]): Set<string> => new Set(changes.map(({ path }) => path));
  const [differs, changed] = [sides.map(pathsOf), own?.map(pathsOf)];
  const found = sides.flatMap((side, i) =>
    side.filter(({ path, oldMode }) => {
      const dropped = changed ? changed[i]!.has(path) : oldMode !== "000000";
      return dropped || differs.every((paths) => paths.has(path));
    })
  );
  return [...new Map(found.map((change) => [change.path, change])).values()];
}

async function readTargets(repository: Repository, changes: Change[]): Promise<void> {
  const links = changes.filter(({ mode }) => mode === "120000");
  const blobs = await readObjects(links.map(({ blob }) => blob!), optionsFor(repository));
  for (const [i, link] of links.entries()) {
    if (!blobs[i]) throw new UserError(`cannot read the symlink '${link.path}'`);
    link.target = decode(blobs[i].bytes);
  }
}

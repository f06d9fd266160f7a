import { commitOf } from "../git/commits.ts";
import { asLines, rawGit } from "../git/objects.ts";
import { cwdFor, type Repository } from "../git/repository.ts";
import type { GitCommand, GitOptions } from "../git/run.ts";

/** How to run git in a repository so that no replacement can mislead it. */
export function optionsFor(repository: Repository): GitOptions {
  return { cwd: cwdFor(repository), env: { GIT_NO_REPLACE_OBJECTS: "1" } };
}

/** Prepares a git command that no replacement or graft can mislead. `lines` are its input. */
export function gitIn(repository: Repository, args: string[], lines?: string[]): GitCommand {
  return rawGit(args, { ...optionsFor(repository), input: lines && asLines(lines) });
}

/** The commit that a revision names, if any. */
export function commitIn(repository: Repository, revision: string): Promise<string | undefined> {
  return commitOf(revision, optionsFor(repository));
}

/** The best common ancestor of some commits, if they have one. */
export function mergeBase(repository: Repository, commits: string[]): Promise<string | undefined> {
  return gitIn(repository, ["merge-base", "--octopus", ...commits]).maybe();
}

/** The id of the tree with nothing in it, in the repository's hash. */
export function emptyTree(repository: Repository): Promise<string> {
  return gitIn(repository, ["hash-object", "-t", "tree", "--stdin"], []).text();
}

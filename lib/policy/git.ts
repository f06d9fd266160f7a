import { ifPresent } from "../base/files.ts";
import { commitOf } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import type { GitCommand, GitOptions } from "../git/run.ts";
import { asLines, rawGit } from "../push/objects.ts";

/**
 * How to run git in a repository. Inside one of its hooks git's variables are kept, because a
 * server holds the objects of a push apart until it is accepted.
 */
export function optionsFor({ root, gitDir }: Repository): GitOptions {
  const named = Deno.env.get("GIT_DIR");
  const inHook = named && ifPresent(() => Deno.realPathSync(named)) === gitDir;
  return { cwd: inHook ? undefined : root, env: { GIT_NO_REPLACE_OBJECTS: "1" } };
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

import { UserError } from "../base/errors.ts";
import { ifPresent, readText, stat } from "../base/files.ts";
import { dirname } from "../base/paths.ts";

/** Where a repository keeps things. All paths are absolute, with symlinks resolved. */
export interface Repository {
  /** The top of the work tree; for a bare repository, its git folder. */
  root: string;
  /** This worktree's own git folder: `HEAD`, the index, the state of a rebase. */
  gitDir: string;
  /** The git folder that all worktrees share, as `git rev-parse --git-common-dir` gives it. */
  commonDir: string;
}

/** The repository that holds `path`, which need not exist. Starts no process. */
export function repositoryAt(path: string): Repository | undefined {
  for (let folder = path;; folder = dirname(folder)) {
    const real = ifPresent(() => Deno.realPathSync(folder));
    if (real !== undefined) return discover(real);
  }
}

/**
 * The repository that git would use here, honouring the variables that git gives a hook.
 *
 * @throws {UserError} outside any repository
 */
export function currentRepository(): Repository {
  const cwd = Deno.cwd();
  const gitDir = Deno.env.get("GIT_DIR");
  const found = gitDir
    ? describe(Deno.env.get("GIT_WORK_TREE") || cwd, gitDir, Deno.env.get("GIT_COMMON_DIR"))
    : discover(cwd);
  if (found) return found;
  throw new UserError("not in a git repository", "run this command inside one");
}

/**
 * Where to run git for a repository: right here if it is the one that git would use. In a hook that
 * keeps git's variables, by which a server finds the objects of a push that it has yet to accept.
 */
export function cwdFor({ root, gitDir }: Repository): string | undefined {
  const named = Deno.env.get("GIT_DIR");
  const isHere = named ? ifPresent(() => Deno.realPathSync(named)) === gitDir : Deno.cwd() === root;
  return isHere ? undefined : root;
}

function discover(folder: string): Repository | undefined {
  const found = describe(folder, `${folder}/.git`) ??
    (stat(`${folder}/objects`) && describe(folder, folder));
  return found ?? (folder === "/" ? undefined : discover(dirname(folder)));
}

function describe(root: string, gitDir: string, commonDir?: string): Repository | undefined {
  if (stat(gitDir)?.isFile) gitDir = follow(gitDir, "gitdir: ") ?? gitDir;
  // `git init` runs a hook before it has written HEAD, but then it names the folder itself.
  if (!stat(gitDir === Deno.env.get("GIT_DIR") ? gitDir : `${gitDir}/HEAD`)) return undefined;
  return {
    root: Deno.realPathSync(root),
    gitDir: Deno.realPathSync(gitDir),
    commonDir: Deno.realPathSync(commonDir || (follow(`${gitDir}/commondir`, "") ?? gitDir)),
  };
}

/** The path that one of git's pointer files holds. */
function follow(file: string, prefix: string): string | undefined {
  const path = readText(file)?.slice(prefix.length).replace(/[\r\n]+$/, "");
  return path === undefined || path.startsWith("/") ? path : `${dirname(file)}/${path}`;
}

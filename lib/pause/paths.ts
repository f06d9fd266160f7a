import { exists, listFolder } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { basename, dirname, resolve } from "../base/paths.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { hasWildcard, isKnown, TooComplex, UNKNOWN } from "../shell/command.ts";
import { matchesWildcard } from "./finding.ts";

// Linux's own bounds on a path's length, and on the symlinks that it follows in one.
const MAX_PATH = 4096;
const MAX_LINKS = 40;

/** Looks paths up as the system would, once each. A path that cannot be looked at stays as it is. */
export class Paths {
  private real = new Map<string, string>();
  private repositories = new Map<string, Repository | undefined>();

  /** An absolute path with symlinks and `..` resolved, even where its end does not exist yet. */
  resolve(path: string, links = 0): string {
    if (path.length > MAX_PATH || path === "/" || !path.startsWith("/")) return path;
    let found = this.real.get(path);
    if (found === undefined) {
      if (this.real.size > LIMITS.commandPaths) throw new TooComplex("names too many files");
      const entry = this.entry(path, links);
      const link = links < MAX_LINKS ? attempt(() => Deno.readLinkSync(entry)) : undefined;
      const target = link?.startsWith("/") ? link : link && `${dirname(entry)}/${link}`;
      this.real.set(path, found = target ? this.resolve(target, links + 1) : entry);
    }
    return found;
  }

  /** Like `resolve`, but a symlink at the end stays itself, as it does for `rm`. */
  entry(path: string, links = 0): string {
    if (!path.startsWith("/")) return path;
    const folder = this.resolve(dirname(path), links);
    return isKnown(folder) ? resolve(folder, basename(path)) : `${folder}/${basename(path)}`;
  }

  /** The repository that holds a folder. */
  repository(folder: string): Repository | undefined {
    if (!this.repositories.has(folder)) {
      const readable = isKnown(folder) && folder.length <= MAX_PATH;
      this.repositories.set(folder, readable ? attempt(() => repositoryAt(folder)) : undefined);
    }
    return this.repositories.get(folder);
  }
}

/** A path as written, and the files that it names if the shell takes it as a glob. */
export function withMatches(path: string): string[] {
  if (!hasWildcard(path) || path.length > MAX_PATH || path.startsWith(UNKNOWN)) return [path];
  let found = [""];
  for (const part of path.slice(1).split("/")) {
    const matches = hasWildcard(part) ? globOf(part) : undefined;
    found = found.slice(0, LIMITS.commandPaths / 10).flatMap((folder) =>
      (matches ? attempt(() => listFolder(`${folder}/`).filter(matches)) ?? [] : [part])
        .map((name) => `${folder}/${name}`)
    );
  }
  return [path, ...found];
}

/** The files that a glob names. If they are more than a loop goes through, some may not exist. */
export function matchesOf(glob: string): string[] {
  const found = withMatches(glob).slice(1);
  return found.length > LIMITS.loopValues ? found : found.filter(exists);
}

function globOf(part: string): (name: string) => boolean {
  const fits = patternOf(part);
  // A folder on the way may really be called `[id]`.
  return (name) => name === part || ((!name.startsWith(".") || part.startsWith(".")) && fits(name));
}

function patternOf(part: string): (name: string) => boolean {
  // A regular expression with many stars can take exponential time.
  if (part.split("*").length > 4) {
    const wildcard = part.replace(/\?|\[.*\]/g, "*");
    return (name) => matchesWildcard(wildcard, name);
  }
  const source = part.replace(/[.+^${}()|\\]/g, "\\$&").replace(/\[(!|\\\^)/g, "[^")
    .replaceAll("*", ".*").replaceAll("?", ".");
  const pattern = attempt(() => new RegExp(`^${source}$`, "s"));
  return (name) => pattern !== undefined && pattern.test(name);
}

function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

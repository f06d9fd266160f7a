// Who wrote which file lately, kept beside the repository so that a commit reads a few small files
// however long the journals are: `<git folder>/byline/writes/<day>/<bucket of the path>`.
import { checkBudget } from "../base/budget.ts";
import { listFolder, readText, remove, stat } from "../base/files.ts";
import { basename, dirname, inside, resolve } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import { quickHash } from "../base/text.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { recordingOffFile } from "../journal/append.ts";
import { isSessionId } from "../session/id.ts";

/** A session wrote a file of a work tree. */
export interface Write {
  session: string;
  agent: string;
  /** Relative to the work tree. It may be a folder that was moved or removed whole. */
  path: string;
  /** Milliseconds since the epoch. */
  time: number;
}

/** A span of time, in milliseconds since the epoch, with both ends. */
export interface Window {
  from: number;
  to: number;
}

const VERSION = "v1";
const DAY = 24 * 60 * 60 * 1000;
const BUCKETS = 256;

/**
 * Notes that a session wrote files (absolute paths), each in the repository that holds it. Starts
 * no process, and does nothing while recording is off.
 */
export function recordWrites(
  session: string,
  agent: string,
  files: string[],
  time = Date.now(),
): void {
  if (files.length === 0 || stat(recordingOffFile())) return;
  const repositories = new Map<string, Repository | undefined>();
  const texts = new Map<string, string>();
  for (const file of files.flatMap(withTarget)) {
    const folder = dirname(file);
    if (!repositories.has(folder)) repositories.set(folder, repositoryAt(folder));
    const repository = repositories.get(folder);
    const path = repository && inside(repository.root, file);
    if (!path || inside(repository.commonDir, file) !== undefined) continue;
    const key = keyOf(repository, path);
    const bucket = `${writesFolder(repository)}/${Math.floor(time / DAY)}/${bucketOf(key)}`;
    // The newline comes first, so that a line cut short by a crash spoils no other.
    const line = `\n${VERSION}\t${key}\t${time}\t${agent}\t${session}\t`;
    texts.set(bucket, (texts.get(bucket) ?? "") + line);
  }
  for (const [bucket, text] of texts) {
    // Git's own modes: the person who commits need not be the user that the agent runs as.
    Deno.mkdirSync(dirname(bucket), { recursive: true });
    Deno.writeTextFileSync(bucket, text, { append: true });
  }
}

/** The writes to some paths of this work tree within a window. */
export function* readWrites(
  repository: Repository,
  paths: Iterable<string>,
  { from, to }: Window,
): Generator<Write> {
  const wanted = new Map<string, Map<string, string>>();
  for (const path of paths) {
    const key = keyOf(repository, path);
    const bucket = bucketOf(key);
    wanted.set(bucket, (wanted.get(bucket) ?? new Map()).set(key, path));
  }
  const folder = writesFolder(repository);
  for (const day of listFolder(folder).map(Number)) {
    if (!(day >= Math.floor(from / DAY) && day * DAY <= to)) continue;
    for (const [bucket, keys] of wanted) {
      checkBudget();
      for (const line of linesAbout(readText(`${folder}/${day}/${bucket}`) ?? "", keys)) {
        const [version, key = "", at, agent = "", session = "", end] = line.split("\t");
        const [path, time] = [keys.get(key), Number(at)];
        const isWhole = version === VERSION && end === "" && isSessionId(session);
        if (isWhole && path && time >= from && time <= to) yield { session, agent, path, time };
      }
    }
  }
}

/** Forgets the days before `time`. With nothing left, the launcher stops starting `post-commit`. */
export function forgetWritesBefore(repository: Repository, time: number): void {
  const folder = writesFolder(repository);
  const days = listFolder(folder);
  const old = days.filter((day) => Number(day) < Math.floor(time / DAY));
  try {
    for (const day of old) remove(`${folder}/${day}`);
    if (old.length === days.length) Deno.removeSync(folder);
  } catch {
    /* A write came in meanwhile, another commit was quicker, or the files are another user's. */
  }
}

function writesFolder({ commonDir }: Repository): string {
  return `${commonDir}/byline/writes`;
}

/** Names a file by its worktree and its place there, which survive a move of the repository. */
function keyOf({ gitDir, commonDir }: Repository, path: string): string {
  return JSON.stringify([gitDir === commonDir ? "" : basename(gitDir), path]);
}

function bucketOf(key: string): string {
  return `${(quickHash(key) >>> 8) % BUCKETS}`;
}

/** The lines that may be about `keys`. Searching for a few is far quicker than splitting them all. */
function* linesAbout(text: string, keys: Map<string, string>): Generator<string> {
  if (keys.size > 8) return yield* text.split("\n");
  for (const key of keys.keys()) {
    for (let at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
      const end = text.indexOf("\n", at);
      yield text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end);
    }
  }
}

/** A path with its folders' symlinks resolved and, if it is a symlink itself, its target too. */
function withTarget(file: string): string[] {
  return [...new Set([resolve(realPath(dirname(file)), basename(file)), realPath(file)])];
}

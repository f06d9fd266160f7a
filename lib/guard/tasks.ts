import { listFolder, makeFolder, remove, replaceFile } from "../base/files.ts";
import { readStored } from "../base/stored.ts";
import { sha256 } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import type { Finding } from "./finding.ts";

/** A finding that stays open on its branch until a later run no longer has it. */
export interface Task extends Finding {
  /** When it was first found. */
  opened: string;
}

/** What is kept for one branch. */
interface Stored {
  v: 1;
  branch: string;
  tasks: Task[];
  /** When each kind of finding was last seen here. */
  flagged: Record<string, string>;
}

const RECENT_MS = 30 * 24 * 3600 * 1000;

/** The open fix tasks of a branch; of `HEAD` when that is detached. */
export async function openTasks(repository: Repository, branch = "HEAD"): Promise<Task[]> {
  return readStored<Stored>(await pathOf(repository, branch))?.tasks ?? [];
}

/** Makes `findings` the branch's open tasks, and gives how many earlier ones that clears. */
export async function keepTasks(
  repository: Repository,
  findings: Finding[],
  branch = "HEAD",
): Promise<number> {
  const path = await pathOf(repository, branch);
  const before = readStored<Stored>(path);
  if (!before && findings.length === 0) return 0;
  const now = new Date().toISOString();
  const opened = new Map(before?.tasks.map((task) => [identity(task), task.opened]));
  const tasks = findings.map((found) => ({ ...found, opened: opened.get(identity(found)) ?? now }));
  const flagged = { ...before?.flagged, ...Object.fromEntries(tasks.map((t) => [t.kind, now])) };
  if (Object.values(flagged).some(isRecent)) {
    makeFolder(folderOf(repository), 0o777);
    replaceFile(path, JSON.stringify({ v: 1, branch, tasks, flagged } satisfies Stored), "umask");
  } else remove(path);
  for (const finding of findings) opened.delete(identity(finding));
  return opened.size;
}

/** The kinds of finding that the guard flagged in the last 30 days, on any branch. */
export function recentFindingKinds(repository: Repository): string[] {
  const folder = folderOf(repository);
  const seen = listFolder(folder)
    .flatMap((name) => Object.entries(readStored<Stored>(`${folder}/${name}`)?.flagged ?? {}));
  return [...new Set(seen.filter(([, time]) => isRecent(time)).map(([kind]) => kind))].sort();
}

/** A task outlives the amending of its commit, and the moving of its line. */
function identity({ kind, path, message }: Finding): string {
  return JSON.stringify([kind, path, message]);
}

function isRecent(time: string): boolean {
  return Date.now() - Date.parse(time) < RECENT_MS;
}

function folderOf({ commonDir }: Repository): string {
  return `${commonDir}/byline/tasks`;
}

async function pathOf(repository: Repository, branch: string): Promise<string> {
  return `${folderOf(repository)}/${(await sha256(branch)).slice(0, 16)}.json`;
}

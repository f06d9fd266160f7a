// Which commits are the agent's: those made while one of its commands ran. Positions in the reflog
// say so exactly, with no clock and no process.
import { stat } from "../base/files.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import type { AgentState, OpenCommand } from "./state.ts";

/** A part of the reflog of a work tree's `HEAD`. */
export interface Stretch {
  repository: Repository;
  /** Offsets in the file. There is no `from` for a work tree that was not being watched. */
  from?: number;
  to?: number;
  /** When the window opened, in milliseconds since the epoch. */
  since: number;
}

/** A command that the person refuses never ends, so only the latest are remembered. */
const MOST_OPEN = 16;

/** Where git keeps the moves of a work tree's `HEAD`, unless it uses reftable or keeps none. */
export function reflogPath({ gitDir }: Repository): string {
  return `${gitDir}/logs/HEAD`;
}

/** Starts a turn. What was committed before now is not the agent's. */
export function openTurn(state: AgentState, folders: string[]): void {
  state.open = [];
  state.window = { since: Date.now(), marks: {}, ran: false };
  watch(state, folders);
}

/** Notes that a command is about to run. With none under way, the window starts afresh. */
export function openCommand(state: AgentState, command: OpenCommand): void {
  if (state.open.length === 0 || !state.window) openTurn(state, []);
  watch(state, [command.cwd, ...command.folders]);
  state.window!.ran = true;
  state.open = [...state.open, command].slice(-MOST_OPEN);
}

/** Notes that a command has ended. One that a hook rewrote has another key: the oldest stands in. */
export function closeCommand(state: AgentState, key: string): OpenCommand | undefined {
  if (state.window) state.window.ran = true;
  const at = state.open.findIndex((command) => command.key === key);
  return state.open.splice(Math.max(at, 0), 1)[0];
}

/** What the watched reflogs, and those of `folders`, have gained since they were last looked at. */
export function takeStretches(state: AgentState, folders: string[]): Stretch[] {
  if (!state.window) return [];
  const { since, marks } = state.window;
  return repositoriesAt([...folders, ...Object.keys(marks)]).flatMap((repository) => {
    const [from, to] = [marks[repository.root], stat(reflogPath(repository))?.size];
    marks[repository.root] = to ?? 0;
    return to !== undefined && from === to ? [] : { repository, from, to, since };
  });
}

function watch({ window }: AgentState, folders: string[]): void {
  for (const repository of repositoriesAt(folders)) {
    window!.marks[repository.root] ??= stat(reflogPath(repository))?.size ?? 0;
  }
}

function repositoriesAt(folders: string[]): Repository[] {
  const found = [...new Set(folders)].flatMap((folder) => repositoryAt(folder) ?? []);
  return [...new Map(found.map((repository) => [repository.root, repository])).values()];
}

// Which commits are the agent's: those made while one of its commands ran. Positions in the reflog
// say so exactly, with no clock.
import { reflogEnd } from "../git/reflog.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import type { AgentState, OpenCommand } from "./state.ts";

/** A part of the reflog of a work tree's `HEAD`. */
export interface Stretch {
  repository: Repository;
  /** Positions in it. There is no `from` for a work tree that was not being watched. */
  from?: number;
  to?: number;
  /** When the window opened, in milliseconds since the epoch. */
  since: number;
}

/** A command that the person refuses never ends, so only the latest are remembered. */
const MOST_OPEN = 16;

/** Starts a turn. What was committed before now is not the agent's. */
export async function openTurn(state: AgentState, folders: string[]): Promise<void> {
  state.open = [];
  state.window = { since: Date.now(), marks: {}, ran: false };
  await watch(state, folders);
}

/** Notes that a command is about to run. With none under way, the window starts afresh. */
export async function openCommand(state: AgentState, command: OpenCommand): Promise<void> {
  if (state.open.length === 0 || !state.window) await openTurn(state, []);
  await watch(state, [command.cwd, ...command.folders]);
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
export async function takeStretches(state: AgentState, folders: string[]): Promise<Stretch[]> {
  if (!state.window) return [];
  const { since, marks } = state.window;
  const stretches: Stretch[] = [];
  for (const repository of repositoriesAt([...folders, ...Object.keys(marks)])) {
    const [from, to] = [marks[repository.root], await reflogEnd(repository, state.counted ??= {})];
    marks[repository.root] = to ?? 0;
    if (to === undefined || from !== to) stretches.push({ repository, from, to, since });
  }
  return stretches;
}

async function watch(state: AgentState, folders: string[]): Promise<void> {
  for (const repository of repositoriesAt(folders)) {
    state.window!.marks[repository.root] ??= await reflogEnd(repository, state.counted ??= {}) ?? 0;
  }
}

function repositoriesAt(folders: string[]): Repository[] {
  const found = [...new Set(folders)].flatMap((folder) => repositoryAt(folder) ?? []);
  return [...new Map(found.map((repository) => [repository.root, repository])).values()];
}

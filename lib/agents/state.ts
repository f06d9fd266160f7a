import { makeFolder, readAll, writeAll } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { decode } from "../base/text.ts";
import type { Counted } from "../git/reflog.ts";
import { stateFolder } from "../session/environment.ts";
import { cleanId } from "../session/id.ts";
import type { AgentCall } from "./call.ts";

/** A command that has been let run. */
export interface OpenCommand {
  key: string;
  time: number;
  /** The folder that it starts in. */
  cwd: string;
  /** The folders in which it runs git, which it may have yet to create. */
  folders: string[];
  /** The files that it writes, where that could be told while the parser was loaded anyway. */
  writes?: string[];
  /** The folders whose pushes are to be captured when it has run. */
  pushes?: string[];
}

/** What one agent's session carries from event to event. It holds no command and no prompt. */
export interface AgentState {
  v: 1;
  /** False once the session has ended, until it is resumed. */
  running?: boolean;
  model?: string;
  /** Whether it has been handed its context. */
  briefed?: boolean;
  /** The latest events, each with the settings that it has come through. */
  recent: { key: string; time: number; origins: string[] }[];
  /** The commands under way. */
  open: OpenCommand[];
  /** The time in which commits are taken to be the agent's. */
  window?: {
    since: number;
    /** For each work tree, how long the reflog of its `HEAD` was. */
    marks: Record<string, number>;
    /** Whether the agent has run anything in this turn that could commit. */
    ran: boolean;
  };
  counted?: Counted;
  /** The commits last found by their dates, in a repository with no reflog. */
  dated?: string[];
}

/** Reads, changes and writes an agent session's state, while other events of it wait. */
export async function updateState<T>(
  { event, session }: AgentCall,
  change: (state: AgentState) => T | Promise<T>,
): Promise<T> {
  const name = `${event.agent}-${await cleanId(event.sessionId ?? "") ?? ""}`;
  const path = `${stateFolder(session!.id)}/agent-${name}.json`;
  makeFolder(dirname(path));
  const file = Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
  try {
    file.lockSync(true);
    const bytes = readAll(file);
    const state = parse(decode(bytes));
    const result = await change(state);
    file.seekSync(0, Deno.SeekMode.Start);
    // Padding in place of truncating, which some file systems answer with a flush to disk.
    writeAll(file, JSON.stringify(state).padEnd(bytes.length));
    return result;
  } finally {
    file.close();
  }
}

function parse(text: string): AgentState {
  try {
    const state = JSON.parse(text);
    if (state.v === 1) return state;
  } catch { /* The file is new, or its writer was killed. */ }
  return { v: 1, recent: [], open: [] };
}

const RECENT_EVENTS = 32;
const RECENT_MS = 15 * 60_000;

/**
 * Whether this is the first time that an event has come. The same thing coming twice through the
 * same settings is two events; through other settings, it is one.
 */
export function claim(state: AgentState, key: string, origin: string): boolean {
  const time = Date.now();
  state.recent = state.recent.filter((seen) => time - seen.time < RECENT_MS).slice(-RECENT_EVENTS);
  const twin = state.recent.find((seen) => seen.key === key && !seen.origins.includes(origin));
  if (twin) twin.origins.push(origin);
  else state.recent.push({ key, time, origins: [origin] });
  return !twin;
}

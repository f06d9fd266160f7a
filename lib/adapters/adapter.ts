// Everything that byline knows of one coding agent. An adapter is data and translation only.
import type { AgentEvent, Decision } from "../session/activity.ts";

/** One coding agent. */
export interface Adapter {
  /** The name in commands, notes and journals. */
  name: string;
  title: string;
  /** What other tools call it in their own records, in lower case. */
  aliases?: string[];
  /** `NAME` or `NAME=value`: any one of these in the environment marks its shell. */
  markers?: string[];
  /** The variables in which its shell holds its session id, best first. */
  sessionVariables?: string[];
  /** Its addresses as author or co-author, in lower case. The first is the one to write. */
  emails?: string[];
  /** The trailer in which it links a commit to its own page for the session. */
  sessionTrailer?: string;
  /** Matches that page's address, with the session id as group 1. */
  sessionUrlPattern?: RegExp;
  /** That page's address for the session of this shell, if it has one. */
  sessionUrl?(): string | undefined;
  /** The lines with which it signs a post or a commit message by itself. */
  footers?: RegExp[];
  /** Its programs, and the files or folders (`~/` for the user's) that show it is in use. */
  signs: { programs: string[]; paths: string[] };
  /** Absent when the agent has no hooks. */
  protocol?: Protocol;
  /** The files that wire byline into it; none when it has no such scope. */
  files(scope: Scope, wiring: Wiring): ConfigFile[];
  /** What a person must still do or know after an install. */
  advice?: Partial<Record<Scope, string>>;
}

/** A moment in an agent's loop. */
export type Phase = AgentEvent["phase"];

/** A native payload. Its fields are whatever the agent sent, so the builders check each one. */
// deno-lint-ignore no-explicit-any
export type Payload = Record<string, any>;

/** What an adapter reads out of a payload. */
export type Reading = Partial<Omit<AgentEvent, "agent" | "phase">> & {
  /** The tool failed, so the files that it names were not written. */
  failed?: boolean;
  /** Why the session ended. */
  reason?: string;
};

/** A native reply: JSON for stdout, or a refusal for stderr with exit code 2. */
export type Reply = { json: unknown } | { refusal: string };

/** How an agent talks to its hooks. */
export interface Protocol {
  /** The events to install, by the agent's own names. */
  events: Record<string, Phase>;
  read(payload: Payload, event: string): Reading;
  /** Undefined when the agent cannot be told this. */
  reply(decision: Decision, event: string): Reply | undefined;
  /** The events on which the agent really asks the person when told to. */
  asksOn?: string[];
  /** The first moment at which added context reaches the model. */
  contextAt?: Phase;
  /** How long a hook may keep it waiting, where its timeout cannot be set. */
  patienceSeconds?: number;
  /** Its shell runs git with hooks off. */
  gitHooksOff?: boolean;
  /** It also runs the hooks in `host`'s settings; `sent` tells its payloads from the host's. */
  guest?: { host: string; sent(payload: Payload): boolean };
}

/** Whose configuration: a repository's, a user's or the machine's. */
export type Scope = "project" | "user" | "system";

/** How a configuration file calls byline. */
export interface Wiring {
  /** byline's name on `PATH`, or its absolute path. */
  program: string;
  /** The options that follow the event's name. */
  options: string[];
  /** The shell command for an event. It does nothing where byline is missing. */
  command(event: string): string;
  /** The present text of a file, by a path as {@link ConfigFile} spells it. */
  read(path: string): string | undefined;
}

/** One place in a JSON file: an `item` of the list there, or a `value` under a key of byline's own. */
export type JsonEntry = { at: string[]; item: unknown } | { at: string[]; value: unknown };

/** byline's part of one file. `path` is in the repository, or starts with `~/` or `/`. */
export type ConfigFile =
  & { path: string; /** It holds only the MCP server. */ mcp?: boolean }
  & (
    /** `required` holds keys that the agent needs at the top of the file. */
    | { format: "json"; entries: JsonEntry[]; required?: Record<string, unknown> }
    | { format: "toml"; at: string[]; value: Record<string, unknown> }
    /** The whole file is byline's. */
    | { format: "script"; text: string; executable?: boolean }
  );

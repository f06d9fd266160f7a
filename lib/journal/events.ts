/** The version of the journal's format. */
export const JOURNAL_VERSION = 1;

/** Fields that any event may carry. */
export interface Context {
  /** The repository's root, on the machine that wrote the event. */
  repository?: string;
  "vcs.repository.url.full"?: string;
  agent?: string;
  /** The agent's own id for the session, which joins it to the launcher's. */
  "agent.session.id"?: string;
  model?: string;
}

/** A commit, and the branch it was on. */
interface Revision {
  "vcs.ref.head.revision": string;
  "vcs.ref.head.name"?: string;
}

/** Each kind of event, and its fields. */
export interface Events {
  "session.start": { meta?: Record<string, string> };
  "session.end": { reason?: string };
  prompt: { summary: string };
  /** A tool ran. `files` are those it wrote: relative to `repository`, else absolute. */
  tool: { tool: string; command?: string; files?: string[] };
  /** The session wrote this commit. */
  commit: Revision;
  /** The session is inferred to have had a part in this commit. */
  link: Revision & { fidelity: "inferred"; reason: "files" | "window" | "relink"; files?: number };
  /** An attempt to push one ref. `capture` is a folder under `pushes/`. */
  push: Partial<Revision> & {
    remote: string;
    ref: string;
    kind: "create" | "update" | "force" | "delete";
    /** What the remote had. */
    "vcs.ref.base.revision"?: string;
    /** The pushed commits that carry this session's tag. */
    commits?: string[];
    capture?: string;
    /** The SHA-256 of the capture's `metadata.json`, which holds the digest of each other file. */
    "capture.digest"?: string;
  };
  /** The answer before a tool ran. `observed` means that the policy's mode only recorded it. */
  decision: {
    decision: "allow" | "ask" | "deny";
    rule?: string;
    reason?: string;
    tool?: string;
    command?: string;
    observed?: boolean;
    "policy.digest": string;
  };
  /** One run of the guard. */
  guard: {
    trigger: "stop" | "push" | "manual";
    findings: { kind: string; path?: string; message: string }[];
    observed?: boolean;
    "policy.digest": string;
  };
  /** Something happened that the hooks did not see. */
  gap: { reason: string; commits?: string[] };
  warning: { message: string };
  overrun: { hook: string; phase: string; budget_ms: number; elapsed_ms: number };
}

/** An event, as it is given to the journal. */
export type JournalEvent = {
  [K in keyof Events]: { event: K } & Events[K] & Context;
}[keyof Events];

/** One line of a journal. */
export type JournalRecord = JournalEvent & {
  v: number;
  /** Counts from 1. */
  seq: number;
  time: string;
  "session.id": string;
  /** The `hash` of the record before; empty in the first. */
  prev: string;
  /** The SHA-256 of the line's bytes before `,"hash":`. Always the last field. */
  hash: string;
};

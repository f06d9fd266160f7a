// What agents do and what byline answers, in terms that no agent's protocol shapes.

/** One thing that a tool call does. Paths may be relative to the event's `cwd`. */
export type Action =
  | { kind: "shell"; command: string; cwd?: string }
  | { kind: "read"; paths: string[] }
  | { kind: "write"; paths: string[] }
  | { kind: "fetch"; urls: string[] }
  /** `tool` keeps its server's prefix where the agent gives no way to tell them apart. */
  | { kind: "mcp"; server?: string; tool: string; input: unknown };

/** One moment in an agent's loop. */
export interface AgentEvent {
  /** The adapter's name. */
  agent: string;
  phase: "start" | "prompt" | "before" | "after" | "stop" | "end";
  /** The agent's own session id, as it gave it. */
  sessionId?: string;
  model?: string;
  /** An absolute path. */
  cwd: string;
  /** The agent's own name for the tool. */
  tool?: string;
  actions: Action[];
  /** The tool's input as the agent gave it. It is never recorded. */
  input?: unknown;
  prompt?: string;
  /** On a stop: the agent says it was already sent back once. */
  again?: boolean;
}

/** What byline tells the agent. No objection is no decision at all, never "allow". */
export type Decision =
  | { kind: "deny" | "ask" | "sendBack"; reason: string }
  | { kind: "context"; text: string }
  | { kind: "rewrite"; command: string };

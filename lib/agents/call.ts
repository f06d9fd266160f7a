import type { Payload, Protocol, Reading } from "../adapters/adapter.ts";
import { ADAPTERS } from "../adapters/all.ts";
import { UserError } from "../base/errors.ts";
import { readAll } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { resolve } from "../base/paths.ts";
import { decode } from "../base/text.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import type { AgentEvent } from "../session/activity.ts";
import { cleanId } from "../session/id.ts";
import type { Resolution, Session } from "../session/resolve.ts";

/** One call from an agent's hook. */
export interface AgentCall {
  /** `agent <agent> <event>`, as warnings name it. */
  name: string;
  event: AgentEvent & Reading;
  /** The agent's own name for the event. */
  nativeEvent: string;
  /** The protocol of the agent that is running. */
  protocol: Protocol;
  /** The protocol of the settings that the hook is in: another agent's, for a guest. */
  dialect: Protocol;
  /** Which agent's settings, at which scope. */
  origin: string;
  options: string[];
  /** The payload was past its limit, and was not read. */
  tooLarge: boolean;
  /** The launcher's session, or else the agent's own. */
  session?: Session;
  /** Why the launcher's session could not be used as it was given. */
  problem?: string;
  repository?: Repository;
}

/**
 * Reads a hook's payload from standard input.
 *
 * @throws {UserError} for an unknown agent or event, or a payload that is no JSON object
 */
export async function callFor(
  agent: string,
  nativeEvent: string,
  options: string[],
  launched: Resolution,
): Promise<AgentCall> {
  const dialect = ADAPTERS.find(({ name }) => name === agent)?.protocol;
  if (!dialect) throw new UserError(`no agent '${agent}' has hooks`, "see 'byline agents --help'");
  if (!Object.hasOwn(dialect.events, nativeEvent)) {
    const hint = `its events are ${Object.keys(dialect.events).join(", ")}`;
    throw new UserError(`${agent} has no event '${nativeEvent}'`, hint);
  }
  const payload = readPayload();
  const guest = ADAPTERS.find(({ protocol }) =>
    protocol?.guest?.host === agent && protocol.guest.sent(payload ?? {})
  );
  const protocol = guest?.protocol ?? dialect;
  const reading = protocol.read(payload ?? {}, nativeEvent);
  const event = {
    ...reading,
    agent: guest?.name ?? agent,
    phase: dialect.events[nativeEvent]!,
    cwd: resolve(reading.cwd?.startsWith("/") ? "/" : Deno.cwd(), reading.cwd ?? ""),
    actions: reading.actions ?? [],
  };
  const id = await cleanId(event.sessionId ?? "");
  const own = id ? { id, source: "agent" as const, agent: event.agent } : undefined;
  return {
    name: `agent ${agent} ${nativeEvent}`,
    event,
    nativeEvent,
    protocol,
    dialect,
    origin: `${agent} ${
      options.includes("--scope") ? options[options.indexOf("--scope") + 1] : ""
    }`,
    options,
    tooLarge: !payload,
    session: launched.session ?? own,
    problem: launched.problem,
    repository: repositoryAt(event.cwd),
  };
}

/** An event's shell commands, each with the absolute folder that it starts in. */
export function shellCommands(
  { actions, cwd }: AgentEvent,
): { command: string; cwd: string }[] {
  return actions.flatMap((action) =>
    action.kind === "shell" ? { command: action.command, cwd: resolve(cwd, action.cwd ?? "") } : []
  );
}

/** Whether a tool call runs a program, and so may make a commit. */
export function mayCommit({ actions }: AgentEvent): boolean {
  return actions.some(({ kind }) => kind === "shell" || kind === "mcp");
}

/** The payload, or undefined when it is too large. It is read to its end either way. */
function readPayload(): Payload | undefined {
  if (Deno.stdin.isTerminal()) throw new UserError("no payload", "pass it on standard input");
  const bytes = readAll(Deno.stdin, LIMITS.payloadBytes + 1);
  if (bytes.length > LIMITS.payloadBytes) {
    while (Deno.stdin.readSync(bytes) !== null);
    return undefined;
  }
  try {
    const payload = JSON.parse(decode(bytes));
    if (payload?.constructor === Object) return payload;
  } catch { /* The parser's own message quotes the payload, which may hold a secret. */ }
  throw new UserError("the payload is not a JSON object");
}

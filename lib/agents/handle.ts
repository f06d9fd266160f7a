// All the work of one event. Each part is loaded only by the events that need it.
import { stat } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { sha256 } from "../base/text.ts";
import { recordingOffFile } from "../journal/append.ts";
import { failOpen, warn } from "../journal/warn.ts";
import type { Decision } from "../session/activity.ts";
import { type AgentCall, mayCommit } from "./call.ts";
import { recordEvent, recordStart } from "./journal.ts";
import { type AgentState, claim, type OpenCommand, updateState } from "./state.ts";
import { closeCommand, openTurn, type Stretch, takeStretches } from "./window.ts";

/** What an event means, given those before it. */
interface Step {
  /** It has come already, through other settings. */
  repeat?: boolean;
  starts?: boolean;
  /** The agent is to be handed its context now. */
  briefs?: boolean;
  stretches?: Stretch[];
  /** The command that has just ended. */
  command?: OpenCommand;
}

/** Records an event and decides what to tell the agent. */
export async function handle(call: AgentCall): Promise<Decision | undefined> {
  const { event, session } = call;
  if (call.tooLarge) return await refuseUnread(call);
  // What an event is known by. Not every form of it names a command's folder.
  const content = [event.actions.map((action) => ({ ...action, cwd: undefined })), event.prompt];
  const key = (await sha256(JSON.stringify(content))).slice(0, 16);
  const step = session && await failOpen(call, "record the event", () => journal(call, key)) ||
    { briefs: event.phase === "start" };
  if (step.briefs) return await (await import("./brief.ts")).brief(call);
  if (step.repeat) return undefined;
  if (event.phase === "stop") {
    const { guardAtStop } = await import("../guard/agent_hook.ts");
    return await failOpen(call, "guard the work", () => guardAtStop(event, session?.id));
  }
  if (event.phase !== "before" || event.actions.length === 0) return undefined;
  return await (await import("./before.ts")).beforeTool(call, key);
}

async function journal(call: AgentCall, key: string): Promise<Step> {
  const step = await updateState(call, (state) => advance(state, call, key));
  if (step.repeat) return step;
  if (step.starts) {
    await recordStart(call);
    if (call.problem) await warn(call, call.problem);
  }
  await recordEvent(call, step.command?.key === key ? step.command.writes : undefined);
  for (const stretch of step.stretches ?? []) {
    if (stat(recordingOffFile())) break;
    const { accountFor } = await import("./commits.ts");
    await failOpen(call, "account for new commits", () => accountFor(call, stretch));
  }
  for (const folder of step.command?.pushes ?? []) {
    const { captureAfterPush } = await import("../push/before_command.ts");
    await captureAfterPush(folder, step.command!.time, call);
  }
  return step;
}

/** Moves the state on by one event, and completes the event from it. */
async function advance(state: AgentState, call: AgentCall, key: string): Promise<Step> {
  const { event, protocol, dialect, session } = call;
  const { phase } = event;
  event.model = state.model = event.model ?? state.model;
  const repeat = !claim(state, `${phase} ${key}`, call.origin);
  // A fresh start has lost its context. A guest may not read what its host's settings add.
  if (phase === "start" && !repeat) state.briefed = false;
  const briefs = !state.briefed && phase === protocol.contextAt && dialect === protocol;
  state.briefed ||= briefs;
  if (repeat) return { repeat, briefs };

  const starts = !state.running && (state.running === undefined || !/stop|end/.test(phase));
  state.running = phase !== "end" && (state.running || starts);
  let stretches: Stretch[] = [];
  let command: OpenCommand | undefined;
  if (phase === "start" || (phase === "prompt" && event.prompt)) await openTurn(state, [event.cwd]);
  if (phase === "after" && mayCommit(event)) {
    command = closeCommand(state, key);
    stretches = await takeStretches(state, [event.cwd, ...command?.folders ?? []]);
    // Some agents report the folder that the command left them in.
    if (command?.key === key) event.cwd = command.cwd;
  }
  if (phase === "stop" || phase === "end") {
    // A command may commit in the background. Without one, only a launcher can vouch for a commit.
    if (state.window?.ran || session?.source !== "agent") {
      stretches = await takeStretches(state, []);
    }
    state.window = undefined;
  }
  return { starts, briefs, stretches, command };
}

async function refuseUnread(call: AgentCall): Promise<Decision | undefined> {
  const problem = `the payload is larger than ${LIMITS.payloadBytes >> 20} MiB, and was not read`;
  await warn(call, problem);
  const reason = `byline: ${problem}. Do the work in smaller steps.`;
  return call.event.phase === "before" ? { kind: "deny", reason } : undefined;
}

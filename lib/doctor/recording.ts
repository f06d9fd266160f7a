// What the hooks need in order to record anything: a session, a place to write, and time.
import { agentStatus } from "../agent_setup/status.ts";
import { messageOf } from "../base/errors.ts";
import { makeFolder, remove, stat } from "../base/files.ts";
import { plural } from "../base/text.ts";
import { recentOverruns } from "../history/overruns.ts";
import { resolveSession } from "../hook/session.ts";
import { recordingOffFile } from "../journal/append.ts";
import { hooksLogPath } from "../journal/warn.ts";
import { artifactsFolder, sessionFile, switchedOff } from "../session/environment.ts";
import { type Check, failure, ok, warning } from "./check.ts";

/** Whether commits made now would have a session to name. Having none is a person's normal state. */
export async function checkSession(): Promise<Check> {
  if (switchedOff()) {
    return failure("session", "BYLINE_HOOKS=0 has switched byline off", "unset BYLINE_HOOKS");
  }
  const { session, problem } = await resolveSession();
  const fix = "run 'byline session start', or set BYLINE_SESSION";
  if (problem) return (session ? warning : failure)("session", problem, fix);
  if (!session) return warning("session", "none, so commits are not tagged", fix);
  const source = { variable: "BYLINE_SESSION", file: sessionFile(), agent: session.agent };
  return ok("session", `${session.id}, from ${source[session.source]}`);
}

/** Whether a file can really be written in the artifacts folder and the folders that hooks use. */
export function checkArtifacts(): Check {
  const top = artifactsFolder();
  const below = ["pushes", "sessions", "state", "_provenance"].map((name) => `${top}/${name}`);
  for (const folder of [top, ...below]) {
    try {
      if (folder === top) makeFolder(top);
      else if (!stat(folder)) continue;
      writeProbe(`${folder}/.doctor-${Deno.pid}`);
    } catch (error) {
      return failure(
        "artifacts",
        `cannot write in ${folder}: ${messageOf(error).replace(/ \(os error.*/, "")}`,
        "make it writable, or set BYLINE_ARTIFACTS to a folder that is",
      );
    }
  }
  return stat(recordingOffFile())
    ? warning("artifacts", "the journal is switched off", `remove ${recordingOffFile()}`)
    : ok("artifacts", `${top} is writable`);
}

function writeProbe(path: string): void {
  try {
    // An empty file would fit on a full disk.
    Deno.writeFileSync(path, new Uint8Array(4096));
  } finally {
    remove(path);
  }
}

/** Whether hooks have lately run out of their time. */
export function checkOverruns(overruns = recentOverruns()): Check {
  const last = overruns.at(-1);
  if (!last) return ok("overruns", "none in the last 7 days");
  return warning(
    "overruns",
    `${plural(overruns.length, "overrun")} in the last 7 days, the last in ${last.hook} ` +
      `(phase '${last.phase}', ${last.budget_ms} ms)`,
    `see ${hooksLogPath()}; link what was missed with 'byline link <commit>', or raise the budget`,
  );
}

/** Whether each agent that byline was installed into still calls it. */
export function checkAgents(): Check[] {
  const installs = agentStatus();
  const name = ({ agent, scope }: typeof installs[number]): string => `${agent} (${scope})`;
  const working = installs.filter(({ state }) => state === "installed");
  const others = installs.filter(({ state }) => state !== "installed").map((install) => {
    const { agent, scope, state, options, problem } = install;
    const command = ["byline agents install", `--${agent}`, "--scope", scope, ...options].join(" ");
    const found = state === "broken" ? failure : warning;
    return found("agents", `${name(install)}: ${problem}`, `run '${command}'`);
  });
  return working.length > 0 ? [ok("agents", working.map(name).join(", ")), ...others] : others;
}

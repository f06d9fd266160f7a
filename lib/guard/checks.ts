import { spawn } from "../base/budget.ts";
import { readPart } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { redact } from "../base/redact.ts";
import { decode } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import type { LoadedPolicy } from "../policy/types.ts";
import { withScratchFolder } from "../session/scratch.ts";
import { numberSetting } from "../session/settings.ts";
import { type Finding, ownedBy } from "./finding.ts";

/** Set for a check, so that the pushes of a test suite do not start the checks again. */
const RUNNING = "BYLINE_CHECKING";

// A hook's `GIT_DIR` would send a test's scratch repositories into the real one. Output goes to a
// file, as a pipe would stay open for as long as anything that the check leaves running.
const SCRIPT = 'unset $(git rev-parse --local-env-vars); exec /bin/sh -c "$1" >"$2" 2>&1';

/** Runs the policy's checks in the work tree, one after another, and gives the failures. */
export async function runChecks(repository: Repository, policy: LoadedPolicy): Promise<Finding[]> {
  if (Deno.env.get(RUNNING) || repository.root === repository.gitDir) return [];
  const findings: Finding[] = [];
  for (const layer of policy.layers) {
    for (const [name, command] of Object.entries(layer.checks)) {
      const failure = await withScratchFolder(
        {},
        (folder) => run(command, repository.root, `${folder}/output`),
      );
      if (!failure) continue;
      const message = redact(`check '${name}' (${command}) ${failure.how}`);
      findings.push(ownedBy(layer, { kind: "check", message, output: failure.output }));
    }
  }
  return findings;
}

async function run(
  command: string,
  cwd: string,
  log: string,
): Promise<{ how: string; output: string } | void> {
  const seconds = await numberSetting("checkTimeout", 540, cwd);
  const child = spawn("/bin/sh", {
    args: ["-c", SCRIPT, "check", command, log],
    cwd,
    env: { [RUNNING]: "1" },
    stdin: "null",
    stdout: "null",
    stderr: "null",
  });
  let ending: Promise<void> | undefined;
  const timer = setTimeout(
    () => ending = endTree(child.pid),
    Math.min(seconds * 1000, 2 ** 31 - 1),
  );
  try {
    const { success, code } = await child.status;
    await ending;
    if (success) return;
    const how = ending ? `did not finish in ${seconds} s` : `failed with exit code ${code}`;
    return { how, output: tailOf(log) };
  } finally {
    clearTimeout(timer);
  }
}

/** Ends a process and its descendants; without `pgrep`, the process alone. */
async function endTree(pid: number): Promise<void> {
  const script = 'end() { kill -STOP "$1"; for p in $(pgrep -P "$1"); do end "$p"; done; ' +
    'kill -KILL "$1"; }; end "$1"';
  await spawn("/bin/sh", { args: ["-c", script, "end", `${pid}`], stdout: "null", stderr: "null" })
    .status;
}

function tailOf(path: string): string {
  const start = Math.max(0, Deno.statSync(path).size - LIMITS.checkOutputBytes);
  const tail = readPart(path, start, LIMITS.checkOutputBytes);
  // deno-lint-ignore no-control-regex
  const plain = decode(tail).replace(/\x1b\[[\d;]*m|\r/g, "");
  return redact(plain).trimEnd().split("\n").slice(-LIMITS.checkOutputLines).join("\n");
}

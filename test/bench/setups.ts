// The machines that the benchmarks compare: bare git, the bash baseline, and byline.
import { HOOK_NAMES } from "../../lib/hook/names.ts";
import { PROJECT, Sandbox } from "../support/sandbox.ts";
import { ms, type Row } from "./measure.ts";

/** The baseline passes through only the hooks that run on a client. */
const SERVER_HOOKS = /receive|update$|push-to-checkout/;

export function bareBox() {
  return new Sandbox();
}

export async function baselineBox() {
  const box = new Sandbox();
  await box.must(["cp", "-R", `${PROJECT}/test/bench/baseline`, "baseline"]);
  for (const name of HOOK_NAMES.filter((name) => !SERVER_HOOKS.test(name))) {
    if (box.read(`baseline/hooks/${name}`)) continue;
    const script = `#!/usr/bin/env bash\n. "\${0%/*}/../lib.sh"\npass_through ${name} "$@"\n`;
    box.write(`baseline/hooks/${name}`, script, 0o755);
  }
  box.write("gitconfig", `[core]\nhooksPath = ${box.path}/baseline/hooks\n`);
  box.env.AGENT_SESSION_FILE = box.env.BYLINE_SESSION_FILE;
  box.env.AGENT_ARTIFACTS_DIR = box.env.BYLINE_ARTIFACTS;
  box.startSession();
  return box;
}

export async function bylineBox(...installFlags: string[]) {
  const box = new Sandbox();
  await box.install(...installFlags);
  box.startSession();
  return box;
}

/** The time that byline adds to bare git, as a share of what the baseline adds. */
export function shareOfBaseline(
  work: string,
  { bare, baseline, byline }: Record<"bare" | "baseline" | "byline", number>,
  limit?: number,
): Row {
  const measured = `git ${ms(bare)}; baseline +${ms(baseline - bare)}; byline +${
    ms(byline - bare)
  }`;
  return { work, measured, figure: (byline - bare) / (baseline - bare), limit };
}

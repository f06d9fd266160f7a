// The executable's entry. It imports only what this one call needs.
import { basename } from "../lib/base/paths.ts";
import type { Hook } from "../lib/hook/call.ts";
import { HOOK_NAMES, type WorkingHook } from "../lib/hook/names.ts";

const WORK: Record<WorkingHook, () => Promise<{ default: Hook }>> = {
  "applypatch-msg": () => import("./commit_msg.ts"),
  "prepare-commit-msg": () => import("./commit_msg.ts"),
  "commit-msg": () => import("./commit_msg.ts"),
  "post-commit": () => import("./post_commit.ts"),
  "post-rewrite": () => import("./post_rewrite.ts"),
  "pre-push": () => import("./pre_push.ts"),
};

async function main(args: string[]): Promise<number> {
  const ownName = basename(Deno.execPath());
  const [entry, name = "", ...rest] = HOOK_NAMES.includes(ownName)
    ? ["hook", ownName, ...args]
    : args;
  if (entry === "hook" && HOOK_NAMES.includes(name)) {
    const { runHook } = await import("../lib/hook/run.ts");
    return await runHook(name, rest, WORK[name as WorkingHook]);
  }
  if (entry === "agent" && name && !name.startsWith("-")) {
    const { agentEvent } = await import("./agent_event.ts");
    return await agentEvent(name, rest);
  }
  const { runCommandLine } = await import("../lib/cli/main.ts");
  return await runCommandLine(args);
}

Deno.exit(await main(Deno.args));

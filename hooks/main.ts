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
  const [entry, name = "", ...rest] = args;
  if (entry === "launched") {
    const [hook = "", ...hookArgs] = rest;
    const { runLaunched } = await import("../lib/hook/launched.ts");
    return await runLaunched(Number(name), hook, hookArgs, WORK[hook as WorkingHook]);
  }
  const ownName = basename(Deno.execPath());
  if (HOOK_NAMES.includes(ownName)) return await wholeHook(ownName, args);
  if (entry === "hook" && name && !name.startsWith("-")) return await wholeHook(name, rest);
  if (entry === "agent" && name && !name.startsWith("-")) {
    const { agentEvent } = await import("./agent_event.ts");
    return await agentEvent(name, rest);
  }
  const { runCommandLine } = await import("../lib/cli/main.ts");
  return await runCommandLine(args);
}

async function wholeHook(name: string, args: string[]): Promise<number> {
  const { runWholeHook } = await import("../lib/hook/whole.ts");
  return await runWholeHook(name, args, WORK[name as WorkingHook]);
}

Deno.exit(await main(Deno.args));

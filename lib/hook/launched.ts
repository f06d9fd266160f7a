import { readAll } from "../base/files.ts";
import { sendNoticesToStdout } from "../base/print.ts";
import { decode } from "../base/text.ts";
import { launchedBy } from "../git/caller.ts";
import { STOP_CODE } from "./names.ts";
import { doWork, type HookLoader, readInput } from "./work.ts";

/** The variables that the launcher hides from the runtime, and byline's children must still get. */
const KEPT = ["NODE_OPTIONS", "NODE_CHANNEL_FD", "DENO_V8_FLAGS"];

/** Handles a call from the launcher, which has already run the repository's hook. */
export async function runLaunched(
  gitPid: number,
  name: string,
  args: string[],
  load: HookLoader | undefined,
): Promise<number> {
  sendNoticesToStdout();
  // Git gives a message hook no input, so the launcher passes git's command line there.
  launchedBy(gitPid, name.endsWith("-msg") ? decode(readAll(Deno.stdin)) : undefined);
  for (const variable of KEPT) {
    const value = Deno.env.get(`BYLINE_KEPT_${variable}`);
    if (value === undefined) continue;
    Deno.env.set(variable, value);
    Deno.env.delete(`BYLINE_KEPT_${variable}`);
  }
  if (load) return await doWork(name, args, readInput(name), load) ? STOP_CODE : 0;
  const { updateWorkTree } = await import("./push_to_checkout.ts");
  return await updateWorkTree(args[0] ?? "") ? 0 : STOP_CODE;
}

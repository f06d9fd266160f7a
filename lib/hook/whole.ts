import { nearest } from "../base/nearest.ts";
import { basename, dirname } from "../base/paths.ts";
import { say } from "../base/print.ts";
import { gitConfig } from "../git/config.ts";
import { failOpen } from "../journal/warn.ts";
import { switchedOff } from "../session/environment.ts";
import { hooksFolder, isReentry, runRepositoryHook } from "./chain.ts";
import { FOLDERS, HOOK_NAMES } from "./names.ts";
import { doWork, type HookLoader, readInput } from "./work.ts";

/** Is a complete hook with no launcher and no shell: the repository's hook, then byline's work. */
export async function runWholeHook(
  name: string,
  args: string[],
  load?: HookLoader,
): Promise<number> {
  if (!HOOK_NAMES.includes(name)) {
    const near = nearest(name, HOOK_NAMES);
    say(`unknown hook '${name}'`, near ? `did you mean '${near}'?` : "see 'git help hooks'");
    return 2;
  }
  if (isReentry(name)) return 0;
  const input = readInput(name);
  const code = await failOpen({ name }, `find the repository's ${name} hook`, async () => {
    const inEffect = hooksFolder((await gitConfig()).get("core.hooksPath"));
    const ownFolder = dirname(Deno.execPath());
    if (basename(ownFolder) === FOLDERS.beside) {
      return inEffect === `${dirname(ownFolder)}/${FOLDERS.chain}` ? "done elsewhere" : 0;
    }
    // With no hooks path, git runs the repository's hooks itself, and this call comes from one.
    if (inEffect === undefined && Deno.env.has("GIT_EXEC_PATH")) return 0;
    return await runRepositoryHook(name, args, { input });
  });
  if (code) return code === "done elsewhere" ? 0 : code;
  return load && !switchedOff() && await doWork(name, args, input, load) ? 1 : 0;
}

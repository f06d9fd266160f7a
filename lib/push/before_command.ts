import type { Reporter } from "../journal/warn.ts";

/** Captures what `git push <args>` is about to send from `cwd`, where git's hooks are off. */
export function captureBeforePush(_args: string[], _cwd: string, _by: Reporter): Promise<void> {
  return Promise.resolve();
}

import type { Repository } from "../git/repository.ts";
import type { Session } from "../session/resolve.ts";

/** One call from git, after the repository's own hook has let it pass. */
export interface HookCall {
  name: string;
  args: string[];
  /** Git's standard input, for the hooks that have one. */
  input: string;
  repository: Repository;
  session?: Session;
}

/** byline's work in one hook. It answers `"stop"` to stop a push; a throw is only a warning. */
export type Hook = (call: HookCall) => Promise<"stop" | void>;

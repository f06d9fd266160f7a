import { readText } from "../base/files.ts";
import type { Config } from "../git/config_values.ts";

/** Which of git's config files, or which repository, byline is wired into. */
export type Scope = "system" | "global" | "repo";

/** One place from which git calls an installation. */
export interface Wire {
  scope: Scope;
  wiring: "hooks-path" | "config";
  /** For the `repo` scope: its shared git folder. */
  repository?: string;
  /** For the `repo` scope with `hooks-path` wiring: the folder whose hooks hold a block. */
  folder?: string;
}

/** What `byline install` put under a prefix: the file `manifest.json` there. */
export interface Manifest {
  v: 1;
  version: string;
  launcher: "sh" | "none";
  /** The hooks folder that the launchers chain to in place of the repository's. */
  previous?: string;
  wires: Wire[];
  /** The SHA-256 of each file, by its path under the prefix. */
  files: Record<string, string>;
}

/** The manifest under a prefix, or undefined when byline is not installed there. */
export function readManifest(prefix: string): Manifest | undefined {
  const text = readText(`${prefix}/manifest.json`);
  return text === undefined ? undefined : JSON.parse(text);
}

/** The name by which git's config lists a scope. */
export function configScope(scope: Scope): string {
  return scope === "repo" ? "local" : scope;
}

/** The prefix of each installation that git's config names, weakest scope first. */
export function installations(config: Config): { scope: Scope; prefix: string }[] {
  return config.all("byline.prefix").flatMap(({ scope, value }) =>
    (["system", "global", "repo"] as const).filter((known) => configScope(known) === scope)
      .map((known) => ({ scope: known, prefix: value }))
  );
}

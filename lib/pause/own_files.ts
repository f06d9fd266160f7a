import { exists } from "../base/files.ts";
import { inside } from "../base/paths.ts";
import { readConfigFiles, systemConfigFile } from "../git/config_files.ts";
import { artifactsFolder, policyFolder, sessionFile } from "../session/environment.ts";
import type { Target } from "../shell/writes.ts";
import { type Finding, quoted, TELL_THE_PERSON } from "./finding.ts";
import type { Paths } from "./paths.ts";

const INSTALLED = "bin/byline hooks config-hooks repo-hooks env.sh manifest.json".split(" ");

/** The denial of a write to the install, the session file or the artifacts. */
export function judgeOwnFiles(targets: Target[], paths: Paths): Finding[] {
  const own = ownPaths().map(([path, what]) => [paths.resolve(path), what] as const);
  for (const { path, removed } of targets) {
    const entry = paths.entry(path);
    const real = removed ? entry : paths.resolve(path);
    const hit = own.find(([folder]) =>
      inside(folder, real) !== undefined || inside(folder, entry) !== undefined ||
      (removed && inside(real, folder) !== undefined && exists(folder))
    );
    const what = hit?.[1] ??
      (/\/\.git\/byline(\/|$)/.test(real) && "its records of this repository");
    if (!what) continue;
    const problem = `changing ${quoted(real)} would change byline's own files: ${what}`;
    const next = `reading it is allowed; ${TELL_THE_PERSON}`;
    return [{ decision: "deny", rule: "recorder.files", problem, next }];
  }
  return [];
}

function ownPaths(): [path: string, what: string][] {
  // A prefix such as /usr/local holds much else, so only what the installer writes is byline's.
  const installed = readConfigFiles(undefined).all("byline.prefix")
    .flatMap(({ value: prefix }) => INSTALLED.map((part) => `${prefix}/${part}`));
  const install = [Deno.execPath(), "/opt/byline", ...installed];
  const own: [string, string][] = [
    ...install.map((path): [string, string] => [path, "the install"]),
    [systemConfigFile(), "the git config that wires it in"],
    [sessionFile(), "the session file"],
    [policyFolder(), "the organisation's policy"],
  ];
  try {
    own.push([artifactsFolder(), "the artifacts"]);
  } catch { /* There is no artifacts folder to protect. */ }
  return own;
}

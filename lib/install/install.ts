import { UserError } from "../base/errors.ts";
import { resolve } from "../base/paths.ts";
import { readConfig } from "../git/config.ts";
import type { Config } from "../git/config_values.ts";
import { currentRepository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { CONFIG_HOOKS_GIT, gitVersion, isAtLeast } from "../git/version.ts";
import { FOLDERS } from "../hook/names.ts";
import { addBlocks, checkEditable, lineToAdd, removeBlocks } from "./blocks.ts";
import { removeFiles, writeFiles, writeManifest } from "./files.ts";
import { installations, type Manifest, readManifest, type Scope, type Wire } from "./manifest.ts";
import { earlierHooksPath, unwire, valueIn, wire } from "./wiring.ts";

/** What `byline install` was asked for. */
export interface InstallRequest extends Pick<Wire, "scope" | "wiring">, Pick<Manifest, "launcher"> {
  prefix?: string;
  /** In the `repo` scope: edit the folder that `core.hooksPath` names, though a tool may own it. */
  intoHooksPath: boolean;
}

/** Installs byline and wires git to it. Safe to repeat. Gives the prefix. */
export async function install(request: InstallRequest): Promise<string> {
  const { scope, wiring, launcher } = request;
  // An operator's strict umask must not hide the files, or git's config, from the agent's user.
  Deno.umask(0o022);
  const config = await readConfig();
  const prefix = prefixFor(config, scope, request.prefix);
  const version = wiring === "config" && await gitVersion();
  if (version && !isAtLeast(version, CONFIG_HOOKS_GIT)) {
    throw new UserError(
      `--wiring config needs git ${CONFIG_HOOKS_GIT} or later, and this is ${version}`,
      "upgrade git, or leave the option out",
    );
  }
  const here: Wire = { scope, wiring, repository: repositoryOf(scope) };
  if (scope === "repo" && wiring === "hooks-path") {
    here.folder = await folderForBlocks(config, request, prefix);
  }

  const before = readManifest(prefix);
  const previous = scope !== "repo" && wiring === "hooks-path"
    ? earlierHooksPath(config, scope, prefix) ?? earlierHooksPath(config, "system", prefix)
    : before?.previous;
  const wires = [...before?.wires.filter((other) => !isSamePlace(other, here)) ?? [], here];
  const formerPrefix = valueIn(config, scope, "byline.prefix");
  const former = formerPrefix &&
    readManifest(formerPrefix)?.wires.find((w) => isSamePlace(w, here));
  await writeFiles(prefix, { launcher, previous, wires });
  if (former && former.folder) removeBlocks(former.folder);
  if (here.folder) addBlocks(here.folder, prefix);
  await wire(prefix, here, launcher);
  return prefix;
}

/** Unwires a scope, and removes the files when nothing else uses them. Gives the prefix, if any. */
export async function uninstall(scope: Scope, given?: string): Promise<string | undefined> {
  const config = await readConfig();
  const prefix = prefixFor(config, scope, given);
  const here = { scope, repository: repositoryOf(scope) };
  const manifest = readManifest(prefix);
  const wired = valueIn(config, scope, "byline.prefix") === prefix;
  const own = manifest?.wires.find((other) => isSamePlace(other, here));
  // Files that this config does not name may belong to another, so they go only when asked for.
  if (!wired && !(own && given)) {
    const other = installations(config).at(-1);
    if (!other) return undefined;
    throw new UserError(
      `byline is not installed in '${prefix}' for the ${scope} scope`,
      `run 'byline uninstall --scope ${other.scope}' to remove the one in '${other.prefix}'`,
    );
  }
  if (wired) {
    if (here.repository) removeBlocks(own?.folder ?? `${here.repository}/hooks`);
    await unwire(scope, prefix);
  }
  const wires = manifest?.wires.filter((other) => other !== own) ?? [];
  if (manifest && wires.length > 0) writeManifest(prefix, { ...manifest, wires });
  else removeFiles(prefix);
  return prefix;
}

function prefixFor(config: Config, scope: Scope, given: string | undefined): string {
  if (given) return resolve(Deno.cwd(), given);
  const data = Deno.env.get("XDG_DATA_HOME") || `${Deno.env.get("HOME")}/.local/share`;
  return valueIn(config, scope, "byline.prefix") ??
    (scope === "system" ? "/opt/byline" : `${data}/byline`);
}

function repositoryOf(scope: Scope): string | undefined {
  return scope === "repo" ? currentRepository().commonDir : undefined;
}

function isSamePlace(a: Wire, b: Pick<Wire, "scope" | "repository">): boolean {
  return a.scope === b.scope && a.repository === b.repository;
}

async function folderForBlocks(
  config: Config,
  request: InstallRequest,
  prefix: string,
): Promise<string> {
  if (request.launcher === "none") {
    throw new UserError(
      "--scope repo edits shell hooks, so it needs --launcher sh",
      "leave --launcher out",
    );
  }
  const path = config.get("core.hooksPath");
  const covering = installations(config).find((known) =>
    path === `${known.prefix}/${FOLDERS.chain}`
  );
  if (covering) throw new UserError(`the ${covering.scope} install already covers this repository`);
  if (path !== undefined && !request.intoHooksPath) {
    // The line must have something to call.
    await writeFiles(prefix, { launcher: "sh", wires: [], ...readManifest(prefix) });
    throw new UserError(
      `core.hooksPath is '${path}', a folder that a hook manager may own`,
      `pass --hooks-path to edit it anyway, or add this line to the manager's prepare-commit-msg ` +
        `hook, and its like for each hook in that folder: ${
          lineToAdd(prefix, "prepare-commit-msg")
        }`,
    );
  }
  const folder = await git(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]).text();
  checkEditable(folder, prefix);
  return folder;
}

import { fileDigest } from "../base/digest.ts";
import { UserError } from "../base/errors.ts";
import {
  ifPresent,
  listFolder,
  makeFolder,
  remove,
  replaceFile,
  stat,
  swapIn,
} from "../base/files.ts";
import { sha256 } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { FOLDERS, HOOK_NAMES, WORKING_HOOKS } from "../hook/names.ts";
import { environmentScript, launcherScript, type Role } from "./launcher.ts";
import { type Manifest, readManifest } from "./manifest.ts";

/**
 * Writes an installation's files, read-only. Each is swapped in by a rename, so a git that runs
 * meanwhile finds a whole hook under every name.
 */
export async function writeFiles(
  prefix: string,
  plan: Pick<Manifest, "launcher" | "previous" | "wires">,
): Promise<void> {
  const foreign = Object.values(FOLDERS).find((folder) => listFolder(`${prefix}/${folder}`).length);
  if (foreign && !stat(`${prefix}/manifest.json`)) {
    throw new UserError(
      `'${prefix}/${foreign}' holds files that are not byline's`,
      "choose another --prefix",
    );
  }
  makeFolder(`${prefix}/bin`, 0o755);
  const manifest: Manifest = { v: 1, version: VERSION, ...plan, files: {} };
  // Claim the prefix first, so that an install that is cut short can be run again.
  if (!foreign) writeManifest(prefix, manifest);

  const executable = `${prefix}/bin/byline`;
  const digest = manifest.files["bin/byline"] = await placeExecutable(executable);
  const write = async (name: string, text: string, mode: number): Promise<void> => {
    replaceFile(`${prefix}/${name}`, text, mode);
    manifest.files[name] = await sha256(text);
  };
  for (const [role, folder] of Object.entries(FOLDERS) as [Role, string][]) {
    const names: readonly string[] = role === "chain" ? HOOK_NAMES : WORKING_HOOKS;
    makeFolder(`${prefix}/${folder}`);
    Deno.chmodSync(`${prefix}/${folder}`, 0o755);
    for (const name of names) {
      if (plan.launcher === "sh" || role === "block") {
        await write(`${folder}/${name}`, launcherScript(name, role, prefix, plan.previous), 0o555);
      } else {
        swapIn(`${prefix}/${folder}/${name}`, (draft) => Deno.linkSync(executable, draft));
        manifest.files[`${folder}/${name}`] = digest;
      }
    }
    for (const stray of listFolder(`${prefix}/${folder}`)) {
      if (!names.includes(stray)) remove(`${prefix}/${folder}/${stray}`);
    }
    Deno.chmodSync(`${prefix}/${folder}`, 0o555);
  }
  const pin = plan.wires.some(({ scope, wiring }) => scope !== "repo" && wiring === "hooks-path");
  await write("env.sh", environmentScript(prefix, pin), 0o444);
  writeManifest(prefix, manifest);
}

/** Replaces the manifest under a prefix. */
export function writeManifest(prefix: string, manifest: Manifest): void {
  replaceFile(`${prefix}/manifest.json`, `${JSON.stringify(manifest, null, 2)}\n`, 0o444);
}

/** Removes an installation's files, and the prefix if nothing else is in it. */
export function removeFiles(prefix: string): void {
  if (!readManifest(prefix)) return;
  for (const folder of Object.values(FOLDERS)) {
    ifPresent(() => Deno.chmodSync(`${prefix}/${folder}`, 0o755));
    remove(`${prefix}/${folder}`);
  }
  for (const name of ["bin/byline", "env.sh", "manifest.json"]) remove(`${prefix}/${name}`);
  for (const folder of [`${prefix}/bin`, prefix]) {
    if (listFolder(folder).length === 0) remove(folder);
  }
}

/** Puts this executable at `path`, and gives its digest. */
async function placeExecutable(path: string): Promise<string> {
  const self = Deno.execPath();
  const digest = await fileDigest(self);
  // A runtime that is just starting dies if its file is replaced, and any change to a file in an
  // image's lower layer stores it a second time: so one that is already right is left alone.
  const there = ifPresent(() => Deno.lstatSync(path));
  if (!there?.isFile || (Deno.realPathSync(path) !== self && await fileDigest(path) !== digest)) {
    swapIn(path, (draft) => {
      Deno.copyFileSync(self, draft);
      Deno.chmodSync(draft, 0o555);
    });
    return digest;
  }
  if ((there.mode! & 0o777 & ~0o200) !== 0o555) Deno.chmodSync(path, 0o555);
  if (Deno.uid() === 0 && there.uid !== 0) Deno.chownSync(path, 0, 0);
  return digest;
}

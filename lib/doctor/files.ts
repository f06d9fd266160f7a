// Whether the installed files are still what `byline install` wrote, and who could change them.
import { fileDigest } from "../base/digest.ts";
import { listFolder, stat } from "../base/files.ts";
import { addTo } from "../base/groups.ts";
import { dirname } from "../base/paths.ts";
import { plural, shellQuote, someOf } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { FOLDERS } from "../hook/names.ts";
import { type Manifest, readManifest } from "../install/manifest.ts";
import { type Check, failure, ok, warning } from "./check.ts";

/** Compares the installation under `prefix` with its manifest. */
export async function checkFiles(prefix: string): Promise<Check> {
  const manifest = readManifest(prefix);
  const fresh = "from a fresh copy of the executable";
  if (!manifest?.files["bin/byline"]) {
    const fix = `run '${installCommand(prefix, manifest)}' ${fresh}`;
    return failure("files", `${prefix} holds no whole installation`, fix);
  }
  const owner = stat(`${prefix}/manifest.json`)!.uid;
  const faults = await faultsIn(prefix, manifest, owner);
  const again = `run '${installCommand(prefix, manifest)}'`;
  if (faults.size > 0) {
    const list = [...faults].map(([fault, names]) => `${fault}: ${someOf(names)}`).join("; ");
    const lost = ["changed", "missing"].some((fault) => faults.get(fault)?.includes("bin/byline"));
    const modes = `run 'chown -R ${owner} ${shellQuote(prefix)} && chmod -R go-w ${
      shellQuote(prefix)
    }'`;
    const onlyAccess = [...faults.keys()].every((fault) => fault === OPEN);
    const fix = onlyAccess ? modes : lost ? `${again} ${fresh}` : again;
    return failure("files", `in ${prefix}, ${list}`, fix);
  }
  if (owner !== 0 && manifest.wires.some(({ scope }) => scope === "system")) {
    return warning("files", `user ${owner} owns ${prefix}, and can alter it`, `${again} as root`);
  }
  if (manifest.version !== VERSION) {
    return warning("files", `${prefix} holds byline ${manifest.version}, not ${VERSION}`, again);
  }
  const count = plural(Object.keys(manifest.files).length, "file");
  const owned = owner === 0 ? "root" : `user ${owner}`;
  return ok("files", `${count} in ${prefix} match their digests and belong to ${owned}`);
}

const OPEN = "writable by others";

/** The names under the prefix that have each kind of fault. */
async function faultsIn(
  prefix: string,
  { files }: Manifest,
  owner: number | null,
): Promise<Map<string, string[]>> {
  const faults = new Map<string, string[]>();
  const note = (fault: string, name: string): void => addTo(faults, fault, name);
  // With no launcher, every hook is a link to one large file.
  const digests = new Map<number | null, string>();
  const names = Object.keys(files);
  for (const name of new Set([...names, ...names.map(dirname), "manifest.json"])) {
    const file = stat(`${prefix}/${name}`);
    if (!file) note("missing", name);
    else if (file.uid !== owner || file.mode! & 0o022) note(OPEN, name);
    if (!file || !files[name]) continue;
    if (file.isFile && !digests.has(file.ino)) {
      digests.set(file.ino, await fileDigest(`${prefix}/${name}`));
    }
    if (digests.get(file.ino) !== files[name]) note("changed", name);
    else if (name !== "env.sh" && (file.mode! & 0o111) !== 0o111) note("not executable", name);
  }
  for (const folder of Object.values(FOLDERS)) {
    for (const name of listFolder(`${prefix}/${folder}`)) {
      if (!files[`${folder}/${name}`]) note("not byline's", `${folder}/${name}`);
    }
  }
  return faults;
}

/** The command that repeats an install. */
function installCommand(prefix: string, manifest?: Manifest): string {
  const { scope = "system", wiring } = manifest?.wires.at(-1) ?? {};
  return [
    "byline install",
    scope !== "system" && `--scope ${scope}`,
    wiring === "config" && "--wiring config",
    manifest?.launcher === "none" && "--launcher none",
    `--prefix ${shellQuote(prefix)}`,
  ].filter(Boolean).join(" ");
}

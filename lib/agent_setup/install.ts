import type { Adapter, ConfigFile } from "../adapters/adapter.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { ifPresent, makeFolder, readText, remove, replaceFile, stat } from "../base/files.ts";
import { dirname, inside } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import { sha256 } from "../base/text.ts";
import { artifactsFolder } from "../session/environment.ts";
import { exactText, withByline, withoutByline } from "./merge.ts";
import type { Receipt } from "./ownership.ts";
import type { Site } from "./site.ts";
import { filesOf, type Setup } from "./wiring.ts";

/** What happened to one file. */
export interface Change {
  agent: string;
  path: string;
  result: "created" | "updated" | "deleted" | "unchanged" | "failed";
  problem?: string;
  hint?: string;
}

/** One file on disk, with symlinks resolved. */
interface Target {
  file: ConfigFile;
  path: string;
  text?: string;
  receiptPath: string;
}

/** Wires byline into an agent. A file that cannot be understood is left alone and reported. */
export function installAgent(adapter: Adapter, site: Site, setup: Setup): Promise<Change[]> {
  return eachFile(adapter, site, setup, ({ file, path, text, receiptPath }) => {
    const merged = withByline(file, text);
    const mode = stat(path)?.mode ?? 0o644;
    const wanted = (mode | (file.format === "script" && file.executable ? 0o111 : 0)) & 0o777;
    if (merged.text === text && wanted === (mode & 0o777)) return "unchanged";
    if (text === undefined || withoutByline(file, text) === text) {
      keepReceipt(receiptPath, merged.receipt);
    }
    write(path, merged.text, wanted);
    return text === undefined ? "created" : "updated";
  });
}

/** Takes byline out of an agent's files, leaving each as it was before. */
export function removeAgent(adapter: Adapter, site: Site, setup: Setup): Promise<Change[]> {
  return eachFile(adapter, site, setup, ({ file, path, text, receiptPath }) => {
    const receipt = JSON.parse(readText(receiptPath) ?? "{}");
    const rest = text && withoutByline(file, text, receipt);
    if (rest === text) return "unchanged";
    if (rest === undefined) deleteWithEmptyFolders(path, realPath(site.base(setup.scope)));
    else write(path, rest, stat(path)!.mode! & 0o777);
    remove(receiptPath);
    return rest === undefined ? "deleted" : "updated";
  });
}

async function eachFile(
  adapter: Adapter,
  site: Site,
  setup: Setup,
  change: (target: Target) => Change["result"],
): Promise<Change[]> {
  const base = site.base(setup.scope);
  const changes: Change[] = [];
  for (const file of filesOf(adapter, setup)) {
    const named = { agent: adapter.name, path: site.locate(file.path) };
    try {
      const path = realPath(named.path);
      // A cloned repository could aim a link at any file of the user's.
      if (setup.scope === "project" && inside(base, path) === undefined) {
        throw new UserError("it is a link to a file outside the repository", "use '--scope user'");
      }
      const text = ifPresent(() => exactText(Deno.readFileSync(path)));
      const receiptPath = `${artifactsFolder()}/installs/${await sha256(path)}.json`;
      changes.push({ ...named, result: change({ file, path, text, receiptPath }) });
    } catch (error) {
      changes.push({ ...named, result: "failed", ...explain(error) });
    }
  }
  return changes;
}

function explain(error: unknown): Pick<Change, "problem" | "hint"> {
  if (error instanceof Deno.errors.PermissionDenied) {
    return { problem: "permission denied", hint: "run this as its owner, or use another scope" };
  }
  const hint = error instanceof UserError ? error.hint : undefined;
  return { problem: messageOf(error), hint: hint ?? "mend the file and try again" };
}

function keepReceipt(path: string, receipt: Receipt): void {
  if (Object.keys(receipt).length === 0) return remove(path);
  makeFolder(dirname(path));
  replaceFile(path, JSON.stringify({ v: 1, ...receipt }));
}

/** The modes are set outright: an agent runs as another user than the one who set up the system. */
function write(path: string, text: string, mode: number): void {
  makeReadableFolder(dirname(path));
  replaceFile(path, text, mode);
}

function makeReadableFolder(folder: string): void {
  if (stat(folder)) return;
  makeReadableFolder(dirname(folder));
  makeFolder(folder);
  Deno.chmodSync(folder, 0o755);
}

function deleteWithEmptyFolders(path: string, base: string): void {
  Deno.removeSync(path);
  try {
    for (let at = dirname(path); inside(base, at); at = dirname(at)) Deno.removeSync(at);
  } catch { /* The folder has other files in it. */ }
}

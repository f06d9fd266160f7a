import { ifPresent, readPart } from "../base/files.ts";
import { decode } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "../policy/git.ts";
import { type Allowance, type Diff, PATCH, readDiffs } from "./diff.ts";

/** The files that git neither tracks nor ignores. A nested repository ends in a slash. */
export function listUntracked(repository: Repository): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", ":/"];
  return gitIn(repository, args).lines("\0");
}

/** How the work tree differs from `base`, with its untracked files. Nothing is written. */
export async function readWork(
  repository: Repository,
  base: string,
  untracked: Promise<string[]>,
  allowance: Allowance,
): Promise<Diff> {
  const args = ["diff-index", "--raw", ...PATCH, "--ignore-submodules=dirty", base, "--"];
  const diff = (await readDiffs(repository, args, undefined, allowance))[0]!;
  // Plumbing lists a file that was only touched, or changed back; that one has no patch.
  const patched = new Set(diff.additions.map(({ path }) => path));
  const changes = diff.changes.filter(({ path, mode, oldMode }) => {
    return mode !== oldMode || patched.has(path);
  });
  const { additions } = diff;
  for (const name of await untracked) {
    const [path, file] = [name.replace(/\/$/, ""), `${repository.root}/${name}`];
    const info = ifPresent(() => Deno.lstatSync(file));
    const mode = info?.isSymlink ? "120000" : info?.isDirectory ? "160000" : "100644";
    changes.push({ path, mode });
    const text = info?.isFile && textOf(file, info.size, allowance);
    if (text) additions.push({ path, text });
  }
  for (const link of changes.filter(({ mode }) => mode === "120000")) {
    // With `core.symlinks` off, a link is a file that holds its target.
    const file = `${repository.root}/${link.path}`;
    link.target = ifPresent(() => {
      return Deno.lstatSync(file).isSymlink ? Deno.readLinkSync(file) : Deno.readTextFileSync(file);
    });
  }
  // A file that was only taken out of the index is both deleted and untracked.
  return { changes: [...new Map(changes.map((c) => [c.path, c])).values()], additions };
}

/** A file's text, unless it is binary or there is no allowance left for it. */
function textOf(path: string, size: number, allowance: Allowance): string | undefined {
  const start = readPart(path, 0, Math.min(size, 8000));
  if (start.includes(0) || !allowance.take(size)) return undefined;
  return decode(size > start.length ? Deno.readFileSync(path) : start);
}

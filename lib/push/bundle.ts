import { UserError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { encode } from "../base/text.ts";
import { shallowCommits } from "../git/commits.ts";
import { gitConfig } from "../git/config.ts";
import { asLines, rawGit, readRaw } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import type { Span } from "./changes.ts";
import type { DraftFile } from "./draft.ts";
import { parseCommit, valuesOf } from "./raw_commit.ts";

/** Options that have git stream a large file, and map only a little of a pack at a time. */
export const LITTLE_MEMORY: string[] = [
  `core.bigFileThreshold=${LIMITS.patchFileBytes}`,
  "core.packedGitWindowSize=4m",
  "core.packedGitLimit=32m",
  "core.deltaBaseCacheLimit=16m",
].flatMap((setting) => ["-c", setting]);

/** Whether this is a partial clone, which lacks objects that its history names. */
export async function isPartial(cwd?: string): Promise<boolean> {
  const { entries } = await gitConfig(cwd);
  return entries.some(({ key }) => /^(extensions\.partialclone|remote\..+\.promisor)$/.test(key));
}

/** The commits that a span needs: its boundary, and the parents that a shallow clone hides. */
export async function prerequisitesOf(
  span: Span,
  repository: Repository,
  cwd?: string,
): Promise<string[]> {
  const shallow = new Set(shallowCommits(repository));
  const cut = await readRaw(span.ids.filter((id) => shallow.has(id)), cwd);
  const hidden = [...cut.values()].flatMap((raw) => valuesOf(parseCommit(raw), "parent"));
  return [...new Set(span.boundary.concat(hidden))];
}

/**
 * The text before a bundle's pack. It is written here because `git bundle` names only local refs,
 * and would pack everything a second time.
 */
export function bundleHeader({ tips }: Span, prerequisites: string[]): string {
  const { id: tip, ref } = tips[0]!;
  return asLines([
    ...tip.length === 40 ? ["# v2 git bundle"] : ["# v3 git bundle", "@object-format=sha256"],
    ...prerequisites.map((id) => `-${id} `),
    ...tips.map(({ id, ref }) => `${id} ${ref}`),
    // A clone checks out what `HEAD` names.
    ...prerequisites.length === 0 && ref.startsWith("refs/heads/") ? [`${tip} HEAD`] : [],
    "",
  ]);
}

/** Streams one pack of a span, with no delta against anything outside it, into each file. */
export async function writePack(
  { tips, boundary }: Span,
  files: DraftFile[],
  deadline: number,
  cwd?: string,
): Promise<void> {
  // Deleting a thousand merged branches should not take a process for each.
  if (tips.every(({ id }) => boundary.includes(id))) {
    const pack = await emptyPack(tips[0]!.id.length === 40 ? "SHA-1" : "SHA-256");
    return files.forEach((file) => file.write(pack));
  }
  const args = [
    ...LITTLE_MEMORY,
    ...["pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset", "--window=10"],
    ...["--no-use-bitmap-index", "--threads=1", "--window-memory=16m"],
    // Large pushes are mostly files that do not compress, and trying would double their time.
    "--compression=0",
    ...await isPartial(cwd) ? ["--missing=allow-promisor"] : [],
  ];
  const input = asLines([...tips.map(({ id }) => id), ...boundary.map((id) => `^${id}`)]);
  for await (const chunk of rawGit(args, { cwd, input }).stream({ reuse: true })) {
    if (performance.now() > deadline) throw new UserError("it takes too long");
    for (const file of files) file.write(chunk);
  }
}

async function emptyPack(hash: string): Promise<Uint8Array> {
  const header = encode("PACK\0\0\0\x02\0\0\0\0");
  return Uint8Array.of(...header, ...new Uint8Array(await crypto.subtle.digest(hash, header)));
}

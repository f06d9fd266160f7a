// The files of one capture.
import { enterPhase, Overrun } from "../base/budget.ts";
import { messageOf } from "../base/errors.ts";
import { redact } from "../base/redact.ts";
import { shallowCommits } from "../git/commits.ts";
import { asLines } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { bundleHeader, prerequisitesOf, writePack } from "./bundle.ts";
import type { Change, Span } from "./changes.ts";
import type { Draft, DraftFile } from "./draft.ts";
import { CAPTURE_VERSION, type Contents, FILES } from "./format.ts";
import { boundary, union } from "./graph.ts";
import { writePatches } from "./patches.ts";

/** What all the captures of one push share. */
export interface Occasion {
  repository: Repository;
  cwd?: string;
  sessionId?: string;
  remote: string;
  url: string;
  standalone: boolean;
  /** The most that the patches may take on disk. */
  patchBytes: number;
  /** When a lesser part is given up, lest an overrun lose the rest: a `performance.now()`. */
  deadline: number;
  /** The lines of the session's rewrite log that are about this repository. */
  provenance: string;
}

/** A finished capture. */
export interface Captured {
  name: string;
  digest: string;
  /** What its bundle of pushed commits holds, if it has one. */
  pushed?: Contents;
  /** Each part that could not be saved, with the reason. */
  omitted: Record<string, string>;
}

const NOTHING: Contents = { commits: 0, prerequisites: [] };

/**
 * Fills a draft and moves it into place. A part that fails is left out and named in the metadata.
 * `source` is the refs whose new commits it is to hold, or the capture that already holds its own.
 *
 * @throws when no bundle that it should have could be saved
 */
export async function captureRef(
  draft: Draft,
  change: Change,
  source: Change[] | Captured,
  occasion: Occasion,
): Promise<Captured> {
  const [bundled, holder] = Array.isArray(source) ? [source] : [[], source];
  const { kind, displaced, localId, remoteRef } = change;
  const omitted: Record<string, string> = {};
  const failures: unknown[] = [];
  const attempt = async <T>(parts: string[], work: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Overrun) throw error;
      if (parts[0] !== FILES.patches) failures.push(error);
      for (const part of parts) {
        draft.drop(part);
        omitted[part] = redact(messageOf(error));
      }
    }
  };
  const save = (span: Span, names: string[], deadline = Infinity): Promise<Contents | undefined> =>
    attempt(names, () => writeBundle(draft, names, span, { ...occasion, deadline }));

  enterPhase("pack");
  const added = union(bundled.map(({ added }) => added));
  const commits = [...added.values()];
  if (!holder) {
    draft.write(FILES.provenance, occasion.provenance);
    draft.write(FILES.merges, asLines(commits.filter((c) => c.parents[1]).map((c) => c.id)));
  }
  // What is about to be destroyed has first call on space and time: the rest will be on the remote.
  const lost = displaced && await save(displaced, [FILES.displaced]);
  // A commit at a shallow boundary would seem to add every file.
  const shallow = new Set(shallowCommits(occasion.repository));
  const patched = commits.filter(({ id, parents }) => parents.length < 2 && !shallow.has(id));
  const tips = bundled.map(({ localId, remoteRef }) => ({ id: localId!, ref: remoteRef }));
  const span = { tips, ids: [...added.keys()], boundary: boundary(added) };
  const [pushed] = added.size === 0 ? [] : await Promise.all([
    save(span, [FILES.bundle, FILES.pack], lost && occasion.deadline),
    attempt([FILES.patches], () => writePatches(draft, patched, occasion)),
  ]);
  if (failures.length > 0 && !pushed && !lost && !holder) throw failures[0];

  enterPhase("digest");
  const destroys = kind === "force" || kind === "delete";
  const digest = await draft.finish({
    v: CAPTURE_VERSION,
    status: "attempted",
    time: draft.time,
    session: occasion.sessionId,
    repository: occasion.repository.root,
    remote: redact(occasion.remote),
    url: redact(occasion.url),
    kind,
    local_ref: change.localRef,
    remote_ref: remoteRef,
    old: change.remoteId,
    new: localId,
    ...pushed ?? NOTHING,
    ...holder && { commits: change.added.size, within: holder.name },
    displaced: destroys ? { held: !!displaced, ...lost ?? NOTHING } : undefined,
    omitted: Object.keys(omitted).length > 0 ? omitted : undefined,
  });
  return { name: draft.name, digest, pushed, omitted };
}

/** Writes a bundle under the first name, and its pack alone under any other. */
async function writeBundle(
  draft: Draft,
  names: string[],
  span: Span,
  { repository, cwd, standalone, deadline }: Occasion,
): Promise<Contents> {
  const packed = standalone ? { ...span, boundary: [] } : span;
  const prerequisites = await prerequisitesOf(packed, repository, cwd);
  const files: DraftFile[] = [];
  try {
    for (const name of names) files.push(draft.open(name));
    files[0]!.write(bundleHeader(span, prerequisites));
    await writePack(packed, files, deadline, cwd);
  } finally {
    for (const file of files) file.close();
  }
  return { commits: span.ids.length, prerequisites };
}

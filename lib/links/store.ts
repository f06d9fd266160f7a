import { enterPhase } from "../base/budget.ts";
import { stat } from "../base/files.ts";
import { addTo } from "../base/groups.ts";
import { fromByteString, toByteString } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { readNotes, updateNotes } from "../git/notes.ts";
import { cwdFor, type Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { record } from "../journal/append.ts";
import type { Events } from "../journal/events.ts";
import { setting } from "../session/settings.ts";
import {
  COPIES,
  formatLink,
  type Link,
  LINKS_REF,
  linksIn,
  mergeNotes,
  UNKNOWN_AGENT,
  urlOf,
} from "./format.ts";

/** Patterns for the refs that hold links: the repository's own, then each remote's copy. */
export const LINK_REFS = [LINKS_REF, `${COPIES}/**/byline`];

/** A link to add to a commit. */
export interface NewLink extends Link {
  /** The commit's full id. */
  commit: string;
  /** How many of the commit's files the session wrote. */
  files?: number;
}

/** A link that a command found, and whether the commit lacked it. */
export type FoundLink = NewLink & { new: boolean };

/** The notes on some commits, or on all, each joined with the remotes' copies; as byte strings. */
export async function readLinkNotes(
  commits?: string[],
  cwd?: string,
): Promise<Map<string, string>> {
  const refs = await git(["for-each-ref", "--format=%(refname)", ...LINK_REFS], { cwd }).lines();
  const all = await Promise.all(refs.map((ref) => readNotes(ref, commits, { cwd })));
  const joined = new Map<string, string>();
  for (const { notes } of all) {
    for (const [commit, { bytes }] of notes) {
      const [before, text] = [joined.get(commit), toByteString(bytes)];
      joined.set(commit, before === undefined || before === text ? text : mergeNotes(before, text));
    }
  }
  return joined;
}

/** The links of some commits, or of all, fetched ones included. */
export async function readLinks(commits?: string[], cwd?: string): Promise<Map<string, Link[]>> {
  const [notes, template] = await Promise.all([
    readLinkNotes(commits, cwd),
    setting("sessionUrl", cwd),
  ]);
  return new Map(Array.from(notes, ([commit, note]) => [commit, linksIn(note, template)]));
}

/**
 * Adds links to commits in one update, records each new one in its session's journal, and gives
 * the new ones. `branch` is where the commits were made, when that is known.
 */
export async function addLinks(
  repository: Repository,
  links: NewLink[],
  reason: Events["link"]["reason"],
  branch?: string,
): Promise<NewLink[]> {
  if (links.length === 0) return [];
  const template = await setting("sessionUrl", cwdFor(repository));
  const groups = byCommit(links);
  const added = new Map<string, NewLink[]>();
  await editLinkNotes(repository, [...groups.keys()], "Link commits", (commit, note) => {
    const fresh = notYetLinked(groups.get(commit)!, linksIn(note));
    added.set(commit, fresh);
    const lines = fresh.map((link) => formatLink({ ...link, url: urlOf(template, link.session) }));
    return fresh.length > 0 ? mergeNotes(note, lines.join("\n")) : note;
  });

  enterPhase("record links");
  const fresh = [...added.values()].flat();
  const url = await remoteUrl(repository, branch);
  for (const { session, agent, commit, files } of fresh) {
    await record(session, {
      event: "link",
      fidelity: "inferred",
      reason,
      files,
      agent: agent === UNKNOWN_AGENT ? undefined : agent,
      repository: repository.root,
      "vcs.ref.head.revision": commit,
      "vcs.ref.head.name": branch,
      "vcs.repository.url.full": url,
    });
  }
  return fresh;
}

/** Adds the links that neither a commit's note nor a remote's copy has, unless this is a dry run. */
export async function addMissingLinks(
  repository: Repository,
  links: NewLink[],
  { reason, branch, dryRun }: {
    reason: Events["link"]["reason"];
    branch?: string;
    dryRun: boolean;
  },
): Promise<FoundLink[]> {
  const groups = byCommit(links);
  const present = await readLinks([...groups.keys()], cwdFor(repository));
  const missing = [...groups].flatMap(([id, own]) => notYetLinked(own, present.get(id) ?? []));
  const added = new Set(dryRun ? missing : await addLinks(repository, missing, reason, branch));
  return links.map((link) => ({ ...link, new: added.has(link) }));
}

function byCommit(links: NewLink[]): Map<string, NewLink[]> {
  const groups = new Map<string, NewLink[]>();
  for (const link of links) addTo(groups, link.commit, link);
  return groups;
}

/** Those of `links` that say something that `present` does not. */
function notYetLinked<T extends Link>(links: T[], present: Link[]): T[] {
  const seen = new Set<string>();
  const isNew = ({ agent, session }: Link): boolean => {
    if (seen.has(`${agent}/${session}`)) return false;
    seen.add(`${agent}/${session}`).add(`${UNKNOWN_AGENT}/${session}`);
    return true;
  };
  present.forEach(isNew);
  return links.filter(isNew);
}

/** Edits commits' notes, as byte strings, in one update. */
export async function editLinkNotes(
  repository: Repository,
  commits: string[],
  message: string,
  edit: (commit: string, note: string) => string,
): Promise<void> {
  const marker = await Deno.open(markLinked(repository));
  try {
    // The swap alone keeps every link; taking turns saves a crowd of writers from retrying.
    await marker.lock(true);
    await updateNotes(LINKS_REF, commits, message, (commit, bytes) => {
      const note = toByteString(bytes);
      const edited = edit(commit, note);
      return edited === note ? undefined : fromByteString(edited);
    }, { cwd: cwdFor(repository) });
  } finally {
    marker.close();
  }
}

/** Leaves the file that tells the launcher that rewrites here have links to carry; gives its path. */
export function markLinked({ commonDir }: Repository): string {
  const path = `${commonDir}/byline/linked`;
  if (!stat(path)) {
    Deno.mkdirSync(`${commonDir}/byline`, { recursive: true });
    Deno.writeTextFileSync(path, "", { append: true });
  }
  return path;
}

/** The URL of the remote that a branch tracks, or of `origin`, without its query. */
async function remoteUrl(repository: Repository, branch?: string): Promise<string | undefined> {
  const config = await gitConfig(cwdFor(repository));
  const remote = config.get(`branch.${branch}.remote`) ?? "origin";
  return config.get(`remote.${remote}.url`)?.replace(/\?.*/s, "");
}

// The marks that agents and other tools leave by themselves.
import { adapterNamed, ADAPTERS, adapterWithEmail } from "../adapters/all.ts";
import { decode } from "../base/text.ts";
import { readNotes } from "../git/notes.ts";
import { git } from "../git/run.ts";
import { isSessionId } from "../session/id.ts";
import type { Mark } from "./marks.ts";

const BY_TRAILER = new Map(
  ADAPTERS.flatMap((adapter) => {
    return adapter.sessionTrailer ? [[adapter.sessionTrailer.toLowerCase(), adapter]] : [];
  }),
);
const KEYS = ["co-authored-by", ...BY_TRAILER.keys()].join("|");
const TRAILER = new RegExp(`\\n(${KEYS}):[ \\t]*([^\\r\\n]*)`, "gi");
const BEACON_REFS = ["refs/notes/beacon", "refs/notes/beacon-remotes/"];
const BEACON_LINE = /^beacon:([\w.-]{1,64})\/([!-~]{1,256})(?=\s|$)/gm;

/** Agents' own session trailers, and agents as the author or a co-author. */
export function agentMarks(message: string, authorEmail: string): Mark[] {
  const marks: Mark[] = [];
  for (const [, key = "", value = ""] of message.matchAll(TRAILER)) {
    const adapter = BY_TRAILER.get(key.toLowerCase());
    if (adapter) {
      // Anyone can write a message, so a URL is passed on only when it is the agent's own.
      const [url, session = value.trim()] = adapter.sessionUrlPattern?.exec(value) ?? [];
      if (!isSessionId(session)) continue;
      const source = adapter.sessionTrailer!;
      marks.push({ relation: "wrote", source, agent: adapter.name, session, url });
    } else {
      const agent = adapterWithEmail(/<([^<>]*)>\s*$/.exec(value)?.[1] ?? "")?.name;
      if (agent) marks.push({ relation: "coauthored", source: "Co-authored-by", agent });
    }
  }
  const author = adapterWithEmail(authorEmail)?.name;
  return author ? [...marks, { relation: "wrote", source: "author", agent: author }] : marks;
}

/** The links in Beacon's notes, its copies of remotes' included, for some commits or all. */
export async function beaconMarks(commits?: string[]): Promise<Map<string, Mark[]>> {
  const refs = await git(["for-each-ref", "--format=%(refname)", ...BEACON_REFS]).lines();
  const found = new Map<string, Mark[]>();
  for (const { notes } of await Promise.all(refs.map((ref) => readNotes(ref, commits)))) {
    for (const [commit, { bytes }] of notes) {
      const marks = found.get(commit) ?? [];
      for (const [, harness = "", session] of decode(bytes).matchAll(BEACON_LINE)) {
        const agent = adapterNamed(harness)?.name ?? harness;
        marks.push({ relation: "inferred", source: "beacon", agent, session });
      }
      found.set(commit, marks);
    }
  }
  return found;
}

import { linksIn, UNKNOWN_AGENT } from "../links/format.ts";
import { taggedSessions } from "../links/marks.ts";
import { setting } from "../session/settings.ts";
import { TAG_KEY } from "../trailer/tag.ts";
import { AGENT_KEYS, agentMarks, beaconMarks } from "./foreign.ts";
import type { Rewrites } from "./rewrites.ts";
import { sessionFacts } from "./sessions.ts";

/**
 * The facts that can tie a session or an agent to a commit, strongest first: the commit says that it
 * wrote it, the commit names it as a co-author, a note infers a part, or it only replayed the commit.
 */
export const RELATIONS = ["wrote", "coauthored", "inferred", "replayed"] as const;

/** One of {@link RELATIONS}. */
export type Relation = typeof RELATIONS[number];

/** One fact about who had a part in a commit. */
export interface Mark {
  relation: Relation;
  /** Where the fact stands: a trailer's key, `author`, `note`, `beacon`, `rewrite log` or `journal`. */
  source: string;
  /** Absent when only the agent is named. */
  session?: string;
  agent?: string;
  model?: string;
  url?: string;
}

/** What git holds of a commit that can name a session. `notes` are all its notes, joined. */
export interface Evidence {
  commit: string;
  message: string;
  authorEmail: string;
  notes: string;
}

/** The lines of a message that can hold a mark. */
const TELLING = new RegExp(`\\n(?: {4})?(?:${TAG_KEY}|${AGENT_KEYS})[^\\n]*`, "gi");

/**
 * Gives a function for a commit's marks, strongest first; without `rewrites`, none is a replay.
 * Commits may share the list it returns.
 */
export async function markReader(rewrites?: Rewrites): Promise<(evidence: Evidence) => Mark[]> {
  const template = await setting("sessionUrl");
  // Most commits have the same few lines as many others, and this is the whole cost of a long log.
  const known = new Map<string, Mark[]>();
  return (evidence) => {
    const { commit, message, authorEmail, notes } = evidence;
    const replayers = rewrites?.before(commit).map(({ session }) => session) ?? [];
    const lines = message.match(TELLING)?.join("") ?? "";
    // Whether an indented tag counts depends on the rest of the message.
    if (lines.includes("\n ")) return marksOf(evidence, replayers, template);
    const key = `${lines}\0${authorEmail}\0${notes}\0${replayers}`;
    let marks = known.get(key);
    if (!marks) known.set(key, marks = marksOf(evidence, replayers, template));
    return marks;
  };
}

function marksOf(evidence: Evidence, replayers: string[], template?: string): Mark[] {
  const { message, authorEmail, notes } = evidence;
  return settle([
    ...taggedSessions(message).map((session): Mark => {
      return { relation: "wrote", source: TAG_KEY, session };
    }),
    ...agentMarks(message, authorEmail),
    ...linksIn(notes, template).map(({ agent, ...link }): Mark => {
      const named = agent === UNKNOWN_AGENT ? undefined : agent;
      return { relation: "inferred", source: "note", agent: named, ...link };
    }),
    ...beaconMarks(notes),
    ...replayers.map((session): Mark => ({ relation: "replayed", source: "rewrite log", session })),
  ]);
}

/** Says each thing once: a session that wrote a commit is not also inferred, nor its replayer. */
export function settle(marks: Mark[]): Mark[] {
  const rank = ({ relation, session }: Mark): number =>
    2 * RELATIONS.indexOf(relation) + (session ? 0 : 1);
  const kept: Mark[] = [];
  const places = new Map<string, Mark>();
  for (const mark of marks.sort((a, b) => rank(a) - rank(b))) {
    if (!mark.session) continue;
    const key = `${mark.relation} ${mark.session}`;
    const same = places.get(`wrote ${mark.session}`) ?? places.get(key);
    if (same) {
      same.agent ??= mark.agent;
      same.url ??= mark.url;
    } else {
      places.set(key, mark);
      kept.push(mark);
    }
  }
  for (const mark of kept) {
    const { agent, model } = sessionFacts(mark.session!);
    mark.agent ??= agent;
    if (mark.agent === agent) mark.model = model;
  }
  for (const mark of marks) {
    const says = (other: Mark): boolean => other.agent === mark.agent && rank(other) <= rank(mark);
    if (!mark.session && !kept.some(says)) kept.push(mark);
  }
  return kept.sort((a, b) => rank(a) - rank(b));
}

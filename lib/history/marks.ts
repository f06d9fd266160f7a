import { UNKNOWN_AGENT } from "../links/format.ts";
import { taggedSessions } from "../links/marks.ts";
import { readLinks } from "../links/store.ts";
import { TAG_KEY } from "../trailer/tag.ts";
import { agentMarks, beaconMarks } from "./foreign.ts";
import { Rewrites } from "./rewrites.ts";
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

/** Gives a commit's marks, strongest first. */
export type MarkReader = (commit: string, message: string, authorEmail: string) => Mark[];

/** Reads what is kept outside the messages of some commits, or of all. */
export async function markReader(commits?: string[]): Promise<MarkReader> {
  const rewrites = new Rewrites();
  const [links, beacon] = await Promise.all([readLinks(commits), beaconMarks(commits)]);
  return (commit, message, authorEmail) => {
    const marks = agentMarks(message, authorEmail);
    const tags = taggedSessions(message);
    marks.unshift(
      ...tags.map((session): Mark => ({ relation: "wrote", source: TAG_KEY, session })),
    );
    for (const { agent, session, url } of links.get(commit) ?? []) {
      const named = agent === UNKNOWN_AGENT ? undefined : agent;
      marks.push({ relation: "inferred", source: "note", session, agent: named, url });
    }
    marks.push(...beacon.get(commit) ?? []);
    for (const { session } of rewrites.before(commit)) {
      marks.push({ relation: "replayed", source: "rewrite log", session });
    }
    return settle(marks);
  };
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

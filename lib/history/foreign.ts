// The marks that agents and other tools leave by themselves.
import { adapterNamed, ADAPTERS, adapterWithEmail } from "../adapters/all.ts";
import { isSessionId } from "../session/id.ts";
import type { Mark } from "./marks.ts";

const BY_TRAILER = new Map(
  ADAPTERS.flatMap((adapter) => {
    return adapter.sessionTrailer ? [[adapter.sessionTrailer.toLowerCase(), adapter]] : [];
  }),
);

/** The keys of the trailers in which agents leave marks, as alternatives of a pattern. */
export const AGENT_KEYS: string = ["co-authored-by", ...BY_TRAILER.keys()].join("|");

/** Patterns for Beacon's notes refs: its own, and its copies of remotes'. */
export const BEACON_REFS = ["refs/notes/beacon", "refs/notes/beacon-remotes/*"];

const TRAILER = new RegExp(`\\n(${AGENT_KEYS}):[ \\t]*([^\\r\\n]*)`, "gi");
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

/** The links in a note of Beacon's. */
export function beaconMarks(note: string): Mark[] {
  return Array.from(note.matchAll(BEACON_LINE), ([, harness = "", session]) => {
    const agent = adapterNamed(harness)?.name ?? harness;
    return { relation: "inferred", source: "beacon", agent, session };
  });
}

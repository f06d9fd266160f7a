import { redact } from "../base/redact.ts";
import { isSessionId } from "../session/id.ts";

/** The notes ref that holds links. */
export const LINKS_REF = "refs/notes/byline";

/** Where each remote's links are copied to: `<this>/<remote>/byline`. */
export const COPIES = "refs/notes/remotes";

/** What stands for the agent in a link when nothing says which it was. */
export const UNKNOWN_AGENT = "unknown";

/** The inference that a session had a part in a commit: one line of the commit's note. */
export interface Link {
  agent: string;
  session: string;
  url?: string;
}

const LINE = /^byline:([a-z][\w.-]{0,63})\/(\S+)(?:[ \t]+(\S+))?/;

/** The link on one line of a note. Words after the URL are reserved for later formats. */
function parseLink(line: string): Link | undefined {
  const [, agent, session = "", url] = LINE.exec(line) ?? [];
  return agent && isSessionId(session) ? { agent, session, ...(url && { url }) } : undefined;
}

/** A link as a note holds it. */
export function formatLink({ agent, session, url }: Link): string {
  return `byline:${agent}/${session}${url ? ` ${url}` : ""}`;
}

/**
 * The links in a note, each once. Anyone who can push can write a note, so a link keeps its URL only
 * when that is the one that `template`, the setting `byline.sessionUrl`, gives.
 */
export function linksIn(note: string, template?: string): Link[] {
  return mergeNotes(note).split("\n").flatMap((line) => parseLink(line) ?? [])
    .map(({ url, ...link }) =>
      url && url === urlOf(template, link.session) ? { ...link, url } : link
    );
}

/** A session's URL, if it is one that a note can hold: a single word with no credentials. */
export function urlOf(template: string | undefined, id: string): string | undefined {
  const url = template?.replaceAll("{id}", id);
  return url && /^[!-~]{1,512}$/.test(url) && redact(url) === url ? url : undefined;
}

/**
 * One note from several, in their order. Each link stands once, in its fullest form. Other text of
 * the first note stays as it is, and each later note adds the lines that are not there yet.
 */
export function mergeNotes(...notes: string[]): string {
  const lines: string[] = [];
  const others = new Set<string>();
  const places = new Map<string, number>();
  for (const [i, note] of notes.entries()) {
    const earlier = new Set(others);
    for (const line of note.split("\n")) {
      const link = parseLink(line);
      if (!link) {
        // Git puts a blank line between the notes that it joins.
        const isGap = line === "" && (lines.length === 0 || parseLink(lines.at(-1)!));
        if (!isGap && !(i > 0 && line !== "" && earlier.has(line))) lines.push(line);
        others.add(line);
        continue;
      }
      const key = `${link.agent}/${link.session}`;
      const at = places.get(key);
      if (at === undefined) places.set(key, lines.push(line) - 1);
      else if (link.url && !parseLink(lines[at]!)?.url) lines[at] = line;
    }
    while (lines.at(-1) === "") lines.pop();
  }
  return lines.map((line) => `${line}\n`).join("");
}

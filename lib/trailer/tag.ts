import { isSessionId } from "../session/id.ts";
import { isBlank, isFolded, type Trailer, trailerAt, trailersOf } from "./block.ts";
import { type Cleanup, Draft } from "./edit.ts";

/** The trailer that names a session. */
export const TAG_KEY = "Agent-Session";

/** How to read the message that is being tagged. */
export interface TagOptions extends Cleanup {
  /** Matches session links, globally, with the id as group 1. */
  link?: RegExp;
}

/** The session that a trailer names, if it is a well-formed tag. */
export function sessionOf(trailer: Trailer | undefined): string | undefined {
  const isTag = trailer?.key.toLowerCase() === TAG_KEY.toLowerCase() && isSessionId(trailer.value);
  return isTag ? trailer.value : undefined;
}

/** The sessions in a commit message's trailer block, where git's parser finds them. */
export function sessionsIn(message: string): string[] {
  return [...new Set(trailersOf(message).flatMap((trailer) => sessionOf(trailer) ?? []))];
}

/**
 * Gives a message one block of tags: the ids it already has, those of its session links, then
 * `ids`. Tag lines elsewhere and links alone on a line move into the block; no other byte changes.
 * A message that git would call empty is left alone.
 */
export function tagMessage(message: string, ids: string[], options: TagOptions = {}): string {
  const draft = new Draft(message, options);
  if (draft.isEmpty) return message;
  const { tags, linked, moved } = collect(draft, options.link);
  const wanted = [...new Set([...tags.values(), ...linked, ...ids])];
  const block = draft.block();
  const inBlock = (at: number): boolean => !!block && at >= block.start && at < block.end;
  const settled = moved.size === 0 && [...tags.keys()].every(inBlock);
  if (settled && [...tags.values()].join() === wanted.join()) return message;

  // A tag may be all that makes its paragraph a block, so the block is found after they are out.
  draft.remove(new Set([...tags.keys(), ...moved]));
  draft.add(wanted.map((id) => `${TAG_KEY}: ${id}`));
  return draft.toString();
}

/** The message without its tags, if they are all that an editor left of it; else undefined. */
export function blankedMessage(message: string, cleanup: Cleanup): string | undefined {
  const draft = new Draft(message, cleanup);
  const tags = draft.lines.flatMap((_, at) => tagAt(draft.lines, at) ? at : []);
  draft.remove(new Set(tags));
  return tags.length > 0 && draft.isEmpty ? draft.toString() : undefined;
}

/** The id of a tag that is on one line, and so can be moved. */
function tagAt(lines: string[], at: number): string | undefined {
  return isFolded(lines[at + 1]) ? undefined : sessionOf(trailerAt(lines, at));
}

interface Found {
  /** The id on each tag line. */
  tags: Map<number, string>;
  linked: string[];
  /** The lines that hold only a link. */
  moved: Set<number>;
}

function collect(draft: Draft, link: RegExp | undefined): Found {
  const found: Found = { tags: new Map(), linked: [], moved: new Set() };
  for (const [at, line] of draft.lines.entries()) {
    if (at === 0 || !draft.isText(line)) continue;
    const id = tagAt(draft.lines, at);
    if (id) found.tags.set(at, id);
    for (const [url, linkedId] of link ? line.matchAll(link) : []) {
      found.linked.push(linkedId!);
      if (isBlank(line.replace(url, ""))) found.moved.add(at);
    }
  }
  return found;
}

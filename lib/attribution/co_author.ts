import { adapterNamed, adapterOfShell, adapterWithEmail } from "../adapters/all.ts";
import { encode, toByteString } from "../base/text.ts";
import { journalPath } from "../journal/append.ts";
import { parseRecord, readLines } from "../journal/read.ts";
import { sessionLink } from "../session/link.ts";
import type { Session } from "../session/resolve.ts";
import { trailerAt } from "../trailer/block.ts";
import { type Cleanup, Draft } from "../trailer/edit.ts";
import { sessionOf } from "../trailer/tag.ts";

/** Who is at work in a session, as its trailers name them. */
export interface Credit {
  session: string;
  link?: string;
  /** `model` says that the name is the model's, and not only the agent's. */
  author?: { name: string; email: string; model: boolean };
}

const AUTHOR_KEY = "Co-Authored-By";
const LINK_KEY = "Agent-Session-Link";
/** For an agent with no address of its own. The domain is reserved, so it is nobody's. */
const NO_ADDRESS = "noreply@agent.invalid";

/** The model, agent and link of a session, as far as the journal and the environment tell. */
export async function creditOf({ id, agent: exported }: Session): Promise<Credit> {
  let line = "";
  for (const next of readLines(journalPath(id))) if (next.includes('"model":"')) line = next;
  const record = parseRecord(line);
  const meta = record?.event === "session.start" ? record.meta : undefined;
  const adapter = adapterNamed(record?.agent ?? meta?.agent ?? exported ?? "") ?? adapterOfShell();
  const model = (record?.model ?? meta?.model)?.replace(/[<>\s]+/g, " ").trim().slice(0, 100);
  const name = model || adapter?.title;
  const email = adapter?.emails?.[0] ?? NO_ADDRESS;
  const author = name ? { name, email, model: Boolean(model) } : undefined;
  return { session: id, link: await sessionLink(id), author };
}

/**
 * Gives a message (a byte string) a co-author and a session link, in place of wrong ones. A
 * person's line is never touched, nor any line once another session has tagged the message.
 */
export function withCredit(message: string, credit: Credit, cleanup: Cleanup = {}): string {
  const draft = new Draft(message, cleanup);
  if (draft.isEmpty) return message;
  const { author, link, session } = credit;
  const trailers = draft.lines.map((line, at) =>
    at > 0 && draft.isText(line) ? trailerAt(draft.lines, at) : undefined
  );
  const shared = trailers.some((trailer) => (sessionOf(trailer) ?? session) !== session);
  const { start = 0, end = 0 } = draft.block() ?? {};
  const wrong = new Set<number>();
  const added: string[] = [];
  const settle = (
    key: string,
    value: string,
    judge: (value: string) => boolean | undefined,
  ): void => {
    let present = false;
    for (let at = start; at < end; at++) {
      const trailer = trailers[at];
      const right = trailer?.key.toLowerCase() === key.toLowerCase()
        ? judge(trailer.value)
        : undefined;
      if (right === false ? !shared : right && present) wrong.add(at);
      present ||= right === true;
    }
    if (!present) added.push(`${key}: ${bytesOf(value)}`);
  };
  if (author) {
    settle(AUTHOR_KEY, `${author.name} <${author.email}>`, (value) => names(value, author));
  }
  if (link) settle(LINK_KEY, link, (value) => value === bytesOf(link));
  if (wrong.size + added.length === 0) return message;
  draft.remove(wrong);
  if (added.length > 0) draft.add(added);
  return draft.toString();
}

/** Whether a co-author line names the author rightly; undefined when it is somebody else's. */
function names(value: string, author: NonNullable<Credit["author"]>): boolean | undefined {
  const at = value.lastIndexOf("<");
  const email = value.slice(at + 1, -1).toLowerCase();
  const adapter = adapterWithEmail(email);
  if (email !== author.email && !(adapter && adapter === adapterWithEmail(author.email))) return;
  // `Model 4.5 (1M context)` and `model-4-5-20270102` are one model.
  const plain = (name: string): string =>
    name.toLowerCase().replace(/\(.{0,40}\)|\[.{0,40}\]|-\d{8}\b|[^a-z\d]/g, "");
  return !author.model || plain(value.slice(0, at)) === plain(author.name);
}

function bytesOf(text: string): string {
  return toByteString(encode(text));
}

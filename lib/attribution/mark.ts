// The mark by which a post says which session wrote it: building it, and reading it back.
import { ADAPTERS, adapterWithEmail } from "../adapters/all.ts";
import { ID_PATTERN } from "../session/id.ts";
import { linkPattern } from "../session/link.ts";
import { sessionsIn, TAG_KEY } from "../trailer/tag.ts";

/** How session links are made. */
export interface MarkOptions {
  /** The template in `byline.sessionUrl`. Without one, a link is `#agent-session-<id>`. */
  sessionUrl?: string;
}

/** What a text says of who wrote it. */
export interface Mark {
  /** `header` on its first line, or one of the older forms further down. */
  form: "header" | "trailer" | "footer";
  label?: string;
  link?: string;
  /** Absent where the mark names no session, or its link is not one that is known here. */
  session?: string;
}

/** Why a text does not carry a session's mark. */
export type MarkFault =
  | { kind: "missing" | "malformed" }
  | { kind: "mismatched"; found: string };

const PLAIN_LINK = "#agent-session-{id}";
const HEADER = /^\ufeff?🤖 \[([^\]\r\n]+)\]\(([^\s)]+)\)/u;
const TAG_LINE = new RegExp(`^[ \\t]*${TAG_KEY}:[ \\t]*(${ID_PATTERN})[ \\t\\r]*$`, "gim");

/** The first line of a post by a session: `🤖 [<label>](<session link>)`. */
export function markHeader(label: string, session: string, options: MarkOptions = {}): string {
  const link = templatesOf(options)[0]!.replaceAll("{id}", session);
  return `🤖 [${label.replace(/[[\]\s]+/g, " ").trim() || "Agent"}](${link})`;
}

/** The mark of an agent on a post or a commit message. A session's link in the prose is none. */
export function readMark(text: string, options: MarkOptions = {}): Mark | undefined {
  const [, label, link] = HEADER.exec(text) ?? [];
  if (link) return { form: "header", label, link, session: sessionOfLink(link, options) };
  const session = sessionsIn(text).at(-1);
  if (session) return { form: "trailer", session };
  return olderFooter(text, options);
}

/** What is wrong with a post's header, or undefined when it names `session`. */
export function checkHeader(
  text: string,
  session: string,
  options: MarkOptions = {},
): MarkFault | undefined {
  const link = HEADER.exec(text)?.[2];
  if (templatesOf(options).some((template) => link === template.replaceAll("{id}", session))) {
    return;
  }
  const named = link && sessionOfLink(link, options);
  if (named === session) return;
  if (named) return { kind: "mismatched", found: named };
  const fault = faultOf(sessionsLinked(text, options), session);
  return fault.kind === "missing" && /^\s*🤖/u.test(text) ? { kind: "malformed" } : fault;
}

/** What is wrong with a commit message's trailer, or undefined when it names `session`. */
export function checkTrailer(
  message: string,
  session: string,
  options: MarkOptions = {},
): MarkFault | undefined {
  const tagged = sessionsIn(message);
  if (tagged.includes(session)) return undefined;
  if (tagged.length > 0) return { kind: "mismatched", found: tagged.at(-1)! };
  const stray = Array.from(message.matchAll(TAG_LINE), (match) => match[1]!);
  if (message.includes(`${TAG_KEY}: ${session}`)) stray.push(session);
  return faultOf([...stray, ...sessionsLinked(message, options)], session);
}

/** A fault in words, to follow "the post" or "the commit message". */
export function describeFault(fault: MarkFault, mark: "header" | "trailer"): string {
  if (fault.kind === "mismatched") {
    return `has a mismatched ${mark}: it names session ${fault.found}`;
  }
  const place = mark === "header" ? "the very first line" : "a line of the last paragraph";
  return fault.kind === "missing"
    ? `is missing the session's ${mark}`
    : `has a malformed ${mark}: it must be ${place}, in its exact form`;
}

function faultOf(named: string[], session: string): MarkFault {
  if (named.includes(session)) return { kind: "malformed" };
  return named.length > 0 ? { kind: "mismatched", found: named.at(-1)! } : { kind: "missing" };
}

function olderFooter(text: string, options: MarkOptions): Mark | undefined {
  let footer: Mark | undefined;
  for (const [, key = "", value = ""] of text.matchAll(/^([A-Za-z-]+):[ \t]*(.*)$/gm)) {
    const isKey = (name?: string): boolean => name?.toLowerCase() === key.toLowerCase();
    const linker = ADAPTERS.find(({ sessionTrailer }) => isKey(sessionTrailer));
    const link = value.trim();
    if (linker) {
      return { form: "footer", label: linker.title, link, session: sessionOfLink(link, options) };
    }
    const email = value.slice(value.lastIndexOf("<") + 1).replace(/>\s*$/, "");
    const author = isKey("Co-Authored-By") ? adapterWithEmail(email) : undefined;
    if (author) footer ??= { form: "footer", label: author.title };
  }
  const signer = ADAPTERS.find(({ footers }) => footers?.some((pattern) => pattern.test(text)));
  return footer ?? (signer && { form: "footer", label: signer.title });
}

function templatesOf({ sessionUrl }: MarkOptions): string[] {
  return sessionUrl?.includes("{id}") ? [sessionUrl, PLAIN_LINK] : [PLAIN_LINK];
}

function sessionsLinked(text: string, options: MarkOptions): string[] {
  return templatesOf(options).flatMap((template) =>
    Array.from(text.matchAll(linkPattern(template)!), (match) => match[1]!)
  );
}

function sessionOfLink(link: string, options: MarkOptions): string | undefined {
  const patterns = [
    ...templatesOf(options).map(linkPattern),
    ...ADAPTERS.map(({ sessionUrlPattern }) => sessionUrlPattern),
  ];
  return patterns.map((pattern) => pattern?.exec(link)).find((match) => match?.[0] === link)?.[1];
}

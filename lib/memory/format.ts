// What a memory is on disk: a Markdown file with YAML front matter, named after its id.
import { parse, stringify } from "yaml";
import { messageOf, UserError } from "../base/errors.ts";
import { resolve } from "../base/paths.ts";
import { decode } from "../base/text.ts";

/** What a memory can be about. */
export const KINDS = ["decision", "pitfall", "incident", "lesson"] as const;

/** Something worth knowing before working in a repository. */
export interface Memory {
  id: string;
  kind: typeof KINDS[number];
  author?: string;
  /** The agent session that wrote it down, if one did. */
  session?: string;
  date?: string;
  /** The file or folder that it is about, from the repository's root. */
  path?: string;
  text: string;
}

const VERSION = 1;

/** The content of a memory's file. */
export function formatMemory({ kind, author, session, date, path, text }: Memory): string {
  const fields = { v: VERSION, kind, author, session, date, path };
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${text}\n`;
}

/**
 * Reads a memory's file.
 *
 * @throws {UserError} saying what is wrong with it
 */
export function parseMemory(id: string, bytes: Uint8Array): Memory {
  const content = decode(bytes).replace(/\r\n?/g, "\n");
  if (/[\0\ufffd]/.test(content)) throw new UserError("it is not UTF-8 text");
  const [, header, body = ""] = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n(.*))?$/s.exec(content) ?? [];
  if (header === undefined) {
    throw new UserError("it does not start with a header between '---' lines");
  }
  const { v = `${VERSION}`, kind: given, author, session, date, path } = fieldsOf(header);
  if (v !== `${VERSION}`) throw new UserError(`its format version is '${v}', not ${VERSION}`);
  const kind = KINDS.find((known) => known === given?.toLowerCase());
  if (!kind) throw new UserError(`its 'kind' is not one of ${KINDS.join(", ")}`);
  const text = body.trim();
  if (!text) throw new UserError("it has no text below its header");
  return {
    id,
    kind,
    author,
    session,
    date,
    path: resolve("/", path ?? "").slice(1) || undefined,
    text,
  };
}

function fieldsOf(header: string): Record<string, string | undefined> {
  let fields: Record<string, unknown>;
  try {
    // The failsafe schema leaves every value text, so an id or a date is not taken for a number.
    fields = Object(parse(header, { schema: "failsafe", logLevel: "error", prettyErrors: false }));
  } catch (error) {
    throw new UserError(`its header is not YAML: ${messageOf(error)}`);
  }
  const known = ["v", "kind", "author", "session", "date", "path"];
  return Object.fromEntries(known.map((key) => {
    const value = fields[key] || undefined;
    if (value === undefined || typeof value === "string") return [key, value];
    throw new UserError(`its '${key}' is not a single value`);
  }));
}

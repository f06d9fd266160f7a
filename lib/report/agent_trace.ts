// Agent Trace (https://agent-trace.dev): which lines of a revision came from an agent.

import { sha256 } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { shallowCommits, shallowError } from "../git/commits.ts";
import { currentRepository } from "../git/repository.ts";
import { type LogEntry, readLog } from "../history/log.ts";
import type { Mark } from "../history/marks.ts";
import { sessionLink } from "../session/link.ts";
import { addedLines, type LineRange } from "./added_lines.ts";

const SPECIFICATION = "0.1.0";
const MODEL_ID_LENGTH = 250;

/**
 * A trace record for each commit of a range that an agent had a part in, newest first.
 *
 * @throws {UserError} when the clone lacks the parent of such a commit
 */
export async function* agentTraces(range: string | undefined): AsyncGenerator<object> {
  const repository = currentRepository();
  const cutOff = shallowCommits(repository);
  const entries = new Map<string, LogEntry>();
  // Replays are not read: a rebase writes none of a commit's lines.
  for await (const batch of readLog({ range })) {
    for (const entry of batch) if (entry.sessions[0]) entries.set(entry.commit, entry);
  }
  // Git would show such a commit as adding every line of every file.
  const orphan = cutOff.find((commit) => entries.has(commit));
  if (orphan) throw shallowError(`tell what ${orphan} added`);
  for await (const [commit, files] of addedLines(repository, [...entries.keys()])) {
    yield await traceOf(entries.get(commit)!, files);
  }
}

async function traceOf(entry: LogEntry, files: Map<string, LineRange[]>): Promise<object> {
  const conversation = await conversationOf(entry.sessions);
  return {
    version: SPECIFICATION,
    id: await uuidOf(entry.commit),
    timestamp: new Date(Date.parse(entry.date) || 0).toISOString(),
    vcs: { type: "git", revision: entry.commit },
    tool: { name: "byline", version: VERSION },
    files: Array.from(files, ([path, lines]) => {
      const ranges = lines.map(([start_line, end_line]) => ({ start_line, end_line }));
      return { path, conversations: [{ ...conversation, ranges }] };
    }),
    metadata: { byline: { granularity: "commit", sessions: entry.sessions } },
  };
}

/**
 * byline knows commits, not lines, so the sessions of one commit share one conversation. It is `ai`
 * when a session wrote the commit, and `mixed` when an agent only had a part in a person's.
 */
async function conversationOf(marks: Mark[]): Promise<object> {
  const links = new Set<string>();
  for (const { session, url } of marks) {
    if (!session) continue;
    const link = url ?? await sessionLink(session);
    links.add(link && URL.canParse(link) ? asUri(link) : `urn:byline:session:${asUri(session)}`);
  }
  const [model, ...others] = new Set(marks.filter(({ session }) => session).map((m) => m.model));
  return {
    url: links.size === 1 ? [...links].find((link) => !link.startsWith("urn:")) : undefined,
    contributor: {
      type: marks.some(({ relation }) => relation === "wrote") ? "ai" : "mixed",
      model_id: others.length === 0 ? model?.slice(0, MODEL_ID_LENGTH) : undefined,
    },
    related: Array.from(links, (url) => ({ type: "session", url })),
  };
}

/** The schema asks for a strict URI, which a link need not be. */
function asUri(link: string): string {
  return encodeURI(link).replace(/%25(?=[0-9a-f]{2})/gi, "%");
}

/** A version 8 UUID, the same at every export, so that an importer can drop repeats. */
async function uuidOf(commit: string): Promise<string> {
  const digits = await sha256(`byline agent-trace ${commit}`);
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

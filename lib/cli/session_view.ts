// A session as `show` and `session export` tell it.
import { stat } from "../base/files.ts";
import { plural } from "../base/text.ts";
import { short } from "../git/commits.ts";
import { repositoryAt } from "../git/repository.ts";
import { type LogEntry, readLog } from "../history/log.ts";
import { Rewrites } from "../history/rewrites.ts";
import { journalPath } from "../journal/append.ts";
import { readRewrites, rewriteLogPath } from "../journal/rewrites.ts";
import type { Entry } from "../report/entries.ts";
import { summarise } from "../report/summary.ts";
import { artifactsFolder } from "../session/environment.ts";
import { sessionLink } from "../session/link.ts";
import { entryLines } from "./marks_view.ts";
import { type Cell, paint, Progress, type Style, tableLines } from "./terminal.ts";

/** All that this machine knows of one session. Times are ISO 8601. */
export interface SessionStory {
  session: string;
  url?: string;
  agents: string[];
  models: string[];
  repositories: string[];
  meta: string[];
  start?: string;
  end?: string;
  files: string[];
  /** Its commits in the current repository, on any branch. */
  commits: LogEntry[];
  timeline: Moment[];
}

type Moment = Omit<Entry, "time" | "kind"> & { time?: string; kind: Entry["kind"] | "rewrite" };

const STYLES: Partial<Record<Moment["kind"], Style>> = {
  commit: "green",
  link: "magenta",
  rewrite: "blue",
  push: "cyan",
  ask: "yellow",
  gap: "yellow",
  denial: "red",
  finding: "red",
  damage: "red",
};

/** Gathers a session's journal, its rewrites and its commits. */
export async function sessionStory(session: string): Promise<SessionStory> {
  const timeline: Moment[] = [];
  // A session that ran elsewhere, or only under git's hooks, has no journal here, which is no damage.
  const hasJournal = stat(journalPath(session)) !== undefined;
  const iso = (time?: number): string | undefined =>
    time ? new Date(time).toISOString() : undefined;
  const { agents, models, repositories, meta, start, end } = summarise(
    session,
    artifactsFolder(),
    (entry) => hasJournal && timeline.push({ ...entry, time: iso(entry.time) }),
  );
  const rewrites = Array.from(readRewrites(session), (step): Moment => {
    const code = `${short(step.old)} -> ${short(step.new)}`;
    return { time: step.time, kind: "rewrite", title: `Rewrite by ${step.mode}`, code };
  });
  const commits = repositoryAt(Deno.cwd()) ? await commitsOf(session) : [];
  const named = commits.flatMap(({ sessions }) => sessions.flatMap(({ agent }) => agent ?? []));
  return {
    session,
    url: await sessionLink(session),
    agents: [...new Set([...agents, ...named])],
    models,
    repositories,
    meta,
    start: iso(start),
    end: iso(end),
    files: [...new Set(timeline.flatMap(({ files }) => files ?? []))].sort(),
    commits,
    timeline: interleave(timeline, rewrites),
  };
}

/** The story as text. Unless `whole`, tool calls that wrote nothing are only counted. */
export function storyLines(story: SessionStory, whole: boolean): string[] {
  const isQuiet = ({ kind, files }: Moment): boolean =>
    kind === "pass" || (kind === "tool" && !files?.length);
  // A session's own commit is also linked to it by its files, which is no news.
  const own = new Set(story.timeline.flatMap(({ kind, code }) => kind === "commit" ? code : []));
  const shown = story.timeline.filter((moment) =>
    whole || !(isQuiet(moment) || (moment.kind === "link" && own.has(moment.code)))
  );
  const hidden = story.timeline.length - shown.length;
  const facts = Object.entries({
    session: [story.session],
    url: [story.url],
    agent: story.agents,
    model: story.models,
    repository: story.repositories,
    meta: story.meta,
    from: [story.start],
    to: [story.end],
  }).flatMap(([text, values]) =>
    values.flatMap((value): Cell[][] => value ? [[{ text, style: "dim" }, value]] : [])
  );
  const more = `${plural(hidden, "other event")}: byline session export ${story.session}`;
  return [
    ...tableLines(facts),
    ...section("timeline", [
      ...tableLines(shown.map(rowOf)),
      ...hidden ? [paint("dim", more)] : [],
    ]),
    ...section("files", tableLines(story.files.map((file) => [file]))),
    ...section("commits", story.commits.flatMap(entryLines)),
  ];
}

/** Lines under a heading; nothing when there are none. */
export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", paint("bold", heading), ...lines] : [];
}

/** A time in UTC, to the second. */
export function timeCell(time = ""): Cell {
  return { text: time.slice(0, 19).replace("T", " "), style: "dim" };
}

function rowOf({ time, kind, title, code, note, files, restore }: Moment): Cell[] {
  const written = files?.length ? `wrote ${files.join(", ")}` : undefined;
  const id = code && /^[\da-f]{40,64}$/.test(code) ? short(code) : code;
  const commands = Object.entries(restore ?? {}).map(([what, how]) =>
    `${what.toLowerCase()}: ${how}`
  );
  const details = [id, note, written, ...commands].filter(Boolean);
  const text = details.length > 0 ? `${title}: ${details.join("; ")}` : `${title}`;
  return [timeCell(time), { text: kind, style: STYLES[kind] }, text];
}

/** Puts rewrites among a journal's moments by time, keeping the journal's own order. */
function interleave(moments: Moment[], rewrites: Moment[]): Moment[] {
  const all: Moment[] = [];
  let next = 0;
  for (const moment of moments) {
    while (rewrites[next] && rewrites[next]!.time! < (moment.time ?? "")) {
      all.push(rewrites[next++]!);
    }
    all.push(moment);
  }
  return all.concat(rewrites.slice(next));
}

async function commitsOf(session: string): Promise<LogEntry[]> {
  const found: LogEntry[] = [];
  const progress = new Progress("Reading commits");
  const rewrites = stat(rewriteLogPath(session)) && new Rewrites();
  let read = 0;
  for await (const batch of readLog({ everywhere: true, rewrites })) {
    for (const entry of batch) {
      const sessions = entry.sessions.filter((mark) => mark.session === session);
      if (sessions.length > 0) found.push({ ...entry, sessions });
    }
    progress.update(read += batch.length);
  }
  progress.clear();
  return found;
}

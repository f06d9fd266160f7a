import { UserError } from "../base/errors.ts";
import { readObjects } from "../git/batch.ts";
import { journalPath } from "../journal/append.ts";
import { journaledSessions, parseRecord, readLines } from "../journal/read.ts";
import { readLinkNotes } from "../links/store.ts";
import { type LogEntry, logOf } from "./log.ts";
import { type Mark, markReader, settle } from "./marks.ts";
import { Rewrites, type Step } from "./rewrites.ts";

/** All that is known of one commit. Only one that `exists` has a date, author and subject. */
export interface CommitStory extends Partial<LogEntry> {
  commit: string;
  exists: boolean;
  sessions: Mark[];
  /** The rewrites that led to it, then those that replaced it. */
  rewrites: Step[];
  /** The commits here that it has become in the end. */
  became: LogEntry[];
}

/** The story of a commit that the repository holds. */
export async function storyOf(commit: string): Promise<CommitStory> {
  const rewrites = new Rewrites();
  const [entry] = await logOf({ commits: [commit], rewrites });
  return { ...entry!, exists: true, ...await chainOf(commit, rewrites) };
}

/**
 * The story of a commit that is gone, from the start of its id, if the record knows it.
 *
 * @throws {UserError} when several commits start that way
 */
export async function storyOfLost(prefix: string): Promise<CommitStory | undefined> {
  const [rewrites, journaled] = [new Rewrites(), journaledMarks(prefix)];
  const whole = /^(\w{40}|\w{64})$/.test(prefix) ? [prefix] : [];
  const [commit, other] = new Set([...rewrites.find(prefix), ...journaled.keys(), ...whole]);
  if (other) throw new UserError(`'${prefix}' is the start of several commits`, "give more of it");
  if (!commit) return undefined;
  const notes = (await readLinkNotes([commit])).get(commit) ?? "";
  const kept = (await markReader(rewrites))({ commit, notes, message: "", authorEmail: "" });
  const sessions = settle([...journaled.get(commit) ?? [], ...kept]);
  const chain = await chainOf(commit, rewrites);
  const isKnown = sessions.length + chain.rewrites.length > 0;
  return isKnown ? { commit, exists: false, sessions, ...chain } : undefined;
}

async function chainOf(
  commit: string,
  rewrites: Rewrites,
): Promise<Pick<CommitStory, "rewrites" | "became">> {
  const after = rewrites.after(commit);
  const replaced = new Set(after.map((step) => step.old));
  const ends = [...new Set(after.map((step) => step.new))].filter((id) => !replaced.has(id));
  const held = (await readObjects(ends)).flatMap((object) => object?.id ?? []);
  // A fixup is logged by its amend and again by its rebase.
  const steps = [...rewrites.before(commit), ...after];
  const once = new Map(steps.map((step) => [`${step.old} ${step.new}`, step]));
  return { rewrites: [...once.values()], became: await logOf({ commits: held, rewrites }) };
}

/** What the journals say of the commits that start with `prefix`. It reads them all. */
function journaledMarks(prefix: string): Map<string, Mark[]> {
  const found = new Map<string, Mark[]>();
  for (const session of journaledSessions()) {
    for (const line of readLines(journalPath(session))) {
      const record = line.includes(`"${prefix}`) ? parseRecord(line) : undefined;
      const commits = record?.event === "commit" || record?.event === "link"
        ? [record["vcs.ref.head.revision"]]
        : record?.event === "push" && record.commits || [];
      const relation = record?.event === "link" ? "inferred" : "wrote";
      for (const commit of commits.filter((id) => id.startsWith(prefix))) {
        found.set(commit, [...found.get(commit) ?? [], { relation, source: "journal", session }]);
      }
    }
  }
  return found;
}

// Accounts for the commits of a window: those that a hook tagged, and those that none saw.
import { adapterNamed } from "../adapters/all.ts";
import { stat } from "../base/files.ts";
import { decode, plural, records } from "../base/text.ts";
import { readObjects } from "../git/batch.ts";
import type { Repository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { record } from "../journal/append.ts";
import type { JournalEvent } from "../journal/events.ts";
import { taggedSessions } from "../links/marks.ts";
import { addLinks } from "../links/store.ts";
import { type AgentCall, shellCommands } from "./call.ts";
import { runsGitHooks } from "./git_hooks.ts";
import { contextOf } from "./journal.ts";
import { carryLinks, type Move } from "./rewrites.ts";
import { updateState } from "./state.ts";
import { reflogPath, type Stretch } from "./window.ts";

/** The moves that make a commit. A rebase or a cherry-pick only replays one. */
const MAKES = /^(commit(?! \(cherry-pick)|revert|(merge|pull)\b.*: Merge made)/;

/** Journals each commit that has the session's tag, and links each that has no tag at all. */
export async function accountFor(call: AgentCall, stretch: Stretch): Promise<void> {
  const { repository } = stretch;
  const session = call.session!.id;
  const moves = stretch.to === undefined
    ? await movesByTime(call, stretch)
    : await movesIn(stretch);
  const made = moves.filter(({ reason }) => MAKES.test(reason));
  const objects = await readObjects(made.map(({ commit }) => commit), { cwd: repository.root });
  const tags = objects.map((object) => object && taggedSessions(decode(object.bytes)));
  const context = contextOf(call, repository);
  const events = made.filter((_, i) => tags[i]?.includes(session)).map((move): JournalEvent => ({
    event: "commit",
    "vcs.ref.head.revision": move.commit,
    "vcs.ref.head.name": move.branch,
    ...context,
  }));

  const untagged = made.filter((_, i) => tags[i]?.length === 0);
  const isOthers = untagged.length > 0 && await wouldHaveTagged(call, repository);
  const commits: string[] = [];
  for (const branch of new Set(isOthers ? [] : untagged.map((move) => move.branch))) {
    const links = untagged.filter((move) => move.branch === branch)
      .map(({ commit }) => ({ commit, session, agent: call.event.agent }));
    for (const { commit } of await addLinks(repository, links, "window", branch)) {
      commits.push(commit);
    }
  }
  if (commits.length > 0) {
    const reason = `no git hook tagged or linked ${plural(commits.length, "commit")}`;
    events.push({ event: "gap", reason, commits, ...context });
  }
  await record(session, ...events);
  if (stat(`${repository.commonDir}/byline/linked`)) await carryLinks(repository, moves);
}

/**
 * Whether an untagged commit is a person's, made while the agent worked: the agent's own would have
 * a tag. Under a launcher a person's would too, and a command that commits speaks for itself.
 */
async function wouldHaveTagged(call: AgentCall, { root }: Repository): Promise<boolean> {
  const { event, session, protocol } = call;
  const commits = shellCommands(event).some(({ command }) =>
    /\bgit\b/.test(command) && /\b(commit|merge|revert|pull)\b/.test(command)
  );
  if (commits || session!.source !== "agent" || protocol.gitHooksOff) return false;
  return !!adapterNamed(event.agent)!.sessionVariables && await runsGitHooks(root, false);
}

async function movesIn({ repository, from, to, since }: Stretch): Promise<Move[]> {
  // A reflog that has shrunk was expired, and its old offsets mean nothing.
  const start = from !== undefined && from < to! ? from : undefined;
  const bytes = new Uint8Array(to! - (start ?? 0));
  const file = Deno.openSync(reflogPath(repository));
  try {
    file.seekSync(start ?? 0, Deno.SeekMode.Start);
    file.readSync(bytes);
  } finally {
    file.close();
  }
  let branch = await currentBranch(repository);
  // Newest first, to follow each checkout back to the branch that it left.
  return records(decode(bytes)).reverse().flatMap((line) => {
    const [, old = "", commit = "", time, reason = ""] =
      /^(\w+) (\w+) [^\t]*> (\d+) \S+\t(.*)/.exec(line) ?? [];
    if (start === undefined && !(Number(time) >= Math.floor(since / 1000))) return [];
    const move = { old, commit, reason, branch };
    const left = /^checkout: moving from (\S+)/.exec(reason)?.[1];
    if (left) branch = /^[0-9a-f]{40,}$/.test(left) ? undefined : left;
    return move;
  }).reverse();
}

/** With no reflog file: the unpublished commits that were first written within the window. */
async function movesByTime(call: AgentCall, { repository, since }: Stretch): Promise<Move[]> {
  const second = Math.floor(since / 1000);
  const args = ["--timestamp", `--max-age=${second}`, "--format=%at", "--ignore-missing", "HEAD"];
  const listed = await git(["rev-list", "--reverse", ...args, "--not", "--remotes"], {
    cwd: repository.root,
  }).text();
  const all = Array.from(listed.matchAll(/commit (\w+)\n(\d+)/g))
    .flatMap(([, commit, written]) => Number(written) >= second ? commit! : []);
  if (all.length === 0) return [];
  const known = await updateState(call, (state) => {
    const before = new Set(state.dated);
    state.dated = all;
    return before;
  });
  const branch = await currentBranch(repository);
  return all.filter((commit) => !known.has(commit))
    .map((commit) => ({ old: "", commit, reason: "commit", branch }));
}

async function currentBranch({ root }: Repository): Promise<string | undefined> {
  const ref = await git(["symbolic-ref", "--quiet", "HEAD"], { cwd: root }).maybe();
  return ref?.replace(/^refs\/heads\//, "");
}

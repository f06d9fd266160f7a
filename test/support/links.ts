// What the tests of links and history share.
import { EXECUTABLE, type Place, type Repo } from "./sandbox.ts";

/** Has an agent's session write files, and report each to byline as Claude Code does. */
export async function agentWrites(repo: Repo, session: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    await agentUsed(repo, session, "Write", { file_path: repo.write(name, content) });
  }
}

/** Has an agent's session run a shell command. */
export async function agentRuns(repo: Repo, session: string, command: string) {
  await repo.sh(command);
  await agentUsed(repo, session, "Bash", { command });
}

let calls = 0;

function agentUsed(repo: Repo, session_id: string, tool_name: string, tool_input: unknown) {
  const payload = {
    hook_event_name: "PostToolUse",
    cwd: `${repo.path}`,
    tool_use_id: `toolu_${++calls}`,
    session_id,
    tool_name,
    tool_input,
  };
  const command = [EXECUTABLE, "agent", "claude", "PostToolUse"];
  return repo.must(command, { input: JSON.stringify(payload) });
}

/** Commits all of the work tree, as a person would. */
export async function commitAll(repo: Repo, message = "Commit the work") {
  await repo.git("add", "-A");
  await repo.git("commit", "-q", "-m", message);
  return await repo.rev("HEAD");
}

/** The lines of a commit's note, as git reads them. */
export async function noteOf(repo: Repo, rev = "HEAD", ref = "byline") {
  const { stdout } = await repo.run(["git", "notes", "--ref", ref, "show", rev]);
  return stdout.split("\n").slice(0, -1);
}

export function addNote(repo: Repo, text: string, rev = "HEAD", ref = "byline") {
  return repo.git("notes", "--ref", ref, "add", "-f", "-m", text, rev);
}

/** What a command prints with `--json`. */
export async function json(place: Place, ...args: string[]) {
  return JSON.parse(await place.must([EXECUTABLE, ...args, "--json"]));
}

/** Writes a session's journal with these events, each `minutes` ago. Its chain is not valid. */
export function seedJournal(place: Place, session: string, events: Record<string, unknown>[]) {
  const lines = events.map(({ minutes = 1, ...event }, i) => {
    const time = new Date(Date.now() - Number(minutes) * 60_000).toISOString();
    return `${JSON.stringify({ v: 1, seq: i + 1, time, "session.id": session, ...event })}\n`;
  });
  Deno.mkdirSync(`${place.env.BYLINE_ARTIFACTS}/sessions`, { recursive: true });
  Deno.writeTextFileSync(`${place.env.BYLINE_ARTIFACTS}/sessions/${session}.jsonl`, lines.join(""));
}

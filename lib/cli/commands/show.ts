import { UserError } from "../../base/errors.ts";
import { printJson } from "../../base/print.ts";
import { commitOf, short } from "../../git/commits.ts";
import { currentRepository, repositoryAt } from "../../git/repository.ts";
import { type CommitStory, storyOf, storyOfLost } from "../../history/commit.ts";
import { artifactsFolder } from "../../session/environment.ts";
import { isSessionId } from "../../session/id.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { entryLines, markLine } from "../marks_view.ts";
import { paged } from "../pager.ts";
import { fullId, idIn, isRecorded } from "../session_name.ts";
import * as view from "../session_view.ts";
import { type Cell, paint, tableLines } from "../terminal.ts";

export const commands: Command[] = [{
  name: "show",
  operands: "[session|commit]",
  summary: "Show a session's timeline, or a commit's sessions and rewrites",
  options: JSON_OPTION,
  examples: ["byline show HEAD", "byline show 2027-01-02T09:00:00Z-7f3a9c --json"],
  async run([name = "HEAD"], flags) {
    const story = await find(idIn(name));
    if (flags.has("json")) return printJson(story);
    const lines = "session" in story ? view.storyLines(story, false) : commitLines(story);
    await paged((output) => output(lines));
  },
}];

/** The surest reading first: a recorded session, a commit, a lost commit, then any session. */
async function find(name: string): Promise<CommitStory | view.SessionStory> {
  if (isRecorded(name)) return await view.sessionStory(name);
  const inRepository = repositoryAt(Deno.cwd()) !== undefined;
  const commit = inRepository ? await commitOf(name) : undefined;
  if (commit) return await storyOf(commit);
  const isHash = inRepository && /^[\da-f]{4,64}$/i.test(name);
  const lost = isHash ? await storyOfLost(name.toLowerCase()) : undefined;
  if (lost) return lost;
  const story = isSessionId(name) ? await view.sessionStory(fullId(name) ?? name) : undefined;
  if (story && (isRecorded(story.session) || story.commits[0])) return story;
  currentRepository();
  throw new UserError(
    `'${name}' is no commit or session in this repository or in ${artifactsFolder()}`,
    "see 'byline log', or set BYLINE_ARTIFACTS to the folder of the machine that ran it",
  );
}

function commitLines(story: CommitStory): string[] {
  const { commit, exists, author, date, subject, sessions, rewrites, became } = story;
  const facts = exists ? { author, date, subject } : { state: "no longer in this repository" };
  const head = Object.entries({ commit, ...facts })
    .map(([text, value = ""]): Cell[] => [{ text, style: "dim" }, value]);
  const marks = sessions.map((mark) => `${markLine(mark)}  ${paint("dim", `(${mark.source})`)}`);
  const steps = rewrites.map((step): Cell[] => {
    const change: Cell = { text: `${short(step.old)} -> ${short(step.new)}`, style: "yellow" };
    return [view.timeCell(step.time), step.mode, change, step.session];
  });
  return [
    ...tableLines(head),
    ...view.section("sessions", marks.length > 0 ? marks : ["none known"]),
    ...view.section("rewrites", tableLines(steps)),
    ...view.section("became", became.flatMap(entryLines)),
  ];
}

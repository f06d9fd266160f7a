import { recordUnseenCommits } from "../../agents/unseen.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { ifPresent, makeFolder, replaceFile, stat } from "../../base/files.ts";
import { dirname } from "../../base/paths.ts";
import { print, printJson, say } from "../../base/print.ts";
import { resolveSession } from "../../hook/session.ts";
import { record } from "../../journal/append.ts";
import { failOpen } from "../../journal/warn.ts";
import { sessionFile } from "../../session/environment.ts";
import { newId } from "../../session/id.ts";
import { launcherSession, resolveId, type Session } from "../../session/resolve.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { sessionExport } from "../session_export.ts";

export const commands: Command[] = [{
  name: "session",
  summary: "Print the id of the session in force",
  options: JSON_OPTION,
  examples: ["byline session"],
  async run(_, flags): Promise<number> {
    const { session, problem } = await resolveSession();
    if (problem) say(problem);
    if (flags.has("json")) printJson(session ?? null);
    else if (session) print(session.id);
    else say("no session is running", "start one with 'byline session start'");
    return session ? 0 : 1;
  },
}, {
  name: "session start",
  operands: "[id]",
  summary: "Start a session, and print its id",
  options: { "--meta <key=value>": "Record this about the session; may be repeated" },
  examples: ["byline session start", "byline session start run-42 --meta ticket=ENG-7"],
  async run([given = newId()], flags): Promise<void> {
    const meta = Object.fromEntries(flags.all("meta").map(keyAndValue));
    const { session, problem } = await resolveId(given, `'${given}'`, { source: "file" });
    if (!session) throw new UserError(`${problem}`, "leave it out to have one made");
    if (problem) say(problem);
    writeSessionFile(session);
    await failOpen({ name: "session" }, "record the start", () => {
      return record(session.id, { event: "session.start", meta });
    });
    const variable = Deno.env.get("BYLINE_SESSION");
    if (variable && variable !== given) {
      say("BYLINE_SESSION is set, and wins over the session file");
    }
    print(session.id);
  },
}, {
  name: "session end",
  summary: "End the session",
  examples: ["byline session end"],
  async run(): Promise<void> {
    const { session } = await launcherSession();
    if (!session && !stat(sessionFile())) return say("no session is running");
    ifPresent(() => Deno.removeSync(sessionFile()));
    if (!session) return;
    await failOpen(
      { name: "session" },
      "record the commits",
      () => recordUnseenCommits(session.id),
    );
    await failOpen({ name: "session" }, "record the end", () => {
      return record(session.id, { event: "session.end" });
    });
    if (session.source === "variable") say("commits are tagged until BYLINE_SESSION is unset");
  },
}, sessionExport];

function keyAndValue(pair: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (key === undefined) throw new UserError(`bad --meta '${pair}'`, "write it as key=value");
  return [key, value!];
}

function writeSessionFile({ id }: Session): void {
  const file = sessionFile();
  // The launcher often runs as root, and the agent as a user who must read the file.
  Deno.umask(0o022);
  try {
    makeFolder(dirname(file), 0o755);
    replaceFile(file, `${id}\n`, 0o644);
  } catch (error) {
    throw new UserError(
      `cannot write the session file '${file}': ${messageOf(error)}`,
      "run it as root, or set BYLINE_SESSION_FILE to a path that you can write",
    );
  }
}

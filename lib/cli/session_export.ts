import { UserError } from "../base/errors.ts";
import { printJson } from "../base/print.ts";
import { readJournal } from "../journal/read.ts";
import { readRewrites } from "../journal/rewrites.ts";
import { artifactsFolder } from "../session/environment.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { fullId, idIn } from "./session_name.ts";

/** `byline session export`. */
export const sessionExport: Command = {
  name: "session export",
  operands: "<id>",
  summary: "Read a session's whole record back",
  options: JSON_OPTION,
  examples: ["byline session export 2027-01-02T09:00:00Z-7f3a9c"],
  async run([name], flags) {
    // Loaded here, since a launcher waits for the other session commands.
    const { sessionStory, storyLines } = await import("./session_view.ts");
    const { paged } = await import("./pager.ts");
    const session = fullId(idIn(name!));
    if (!session) {
      throw new UserError(
        `no record of session '${name}' in ${artifactsFolder()}`,
        "a record stays on the machine that made it; set BYLINE_ARTIFACTS to a copy of its folder",
      );
    }
    if (flags.has("json")) {
      const [events, rewrites] = [[...readJournal(session)], [...readRewrites(session)]];
      return printJson({ session, events, rewrites });
    }
    const lines = storyLines(await sessionStory(session), true);
    await paged((output) => output(lines));
  },
};

import { adapterNamed } from "../../adapters/all.ts";
import { currentRepository } from "../../git/repository.ts";
import type { LogEntry } from "../../history/log.ts";
import { Rewrites } from "../../history/rewrites.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { COUNT_OPTION, printLog } from "../log_view.ts";

export const commands: Command[] = [{
  name: "log",
  operands: "[range] [paths...]",
  summary: "List commits with the sessions that wrote, replayed or had a part in them",
  options: {
    "--session <id>": "Only the commits that this session had a part in",
    "--agent <name>": "Only the commits that this agent had a part in",
    ...COUNT_OPTION,
    ...JSON_OPTION,
  },
  examples: ["byline log -n 20", "byline log main..HEAD --json", "byline log HEAD src/"],
  async run([range, ...paths], flags) {
    currentRepository();
    const sessions = flags.all("session");
    const agents = flags.all("agent").map((name) => adapterNamed(name)?.name ?? name);
    const allows = (wanted: string[], value = ""): boolean =>
      wanted.length === 0 || wanted.includes(value);
    const select = (entry: LogEntry): LogEntry | undefined =>
      entry.sessions.some((mark) => allows(sessions, mark.session) && allows(agents, mark.agent))
        ? entry
        : undefined;
    const query = { range, paths, rewrites: new Rewrites() };
    await printLog(query, flags, sessions.length + agents.length ? select : undefined);
  },
}];

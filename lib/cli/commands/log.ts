import { adapterNamed } from "../../adapters/all.ts";
import { say } from "../../base/print.ts";
import { currentRepository } from "../../git/repository.ts";
import { type LogEntry, rangeAndPaths } from "../../history/log.ts";
import { Rewrites } from "../../history/rewrites.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { COUNT_OPTION, printLog } from "../log_view.ts";
import { idIn } from "../session_name.ts";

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
  examples: ["byline log -n 20", "byline log main..HEAD --json", "byline log src/"],
  async run(operands, flags) {
    currentRepository();
    const sessions = flags.all("session").map(idIn);
    const agents = flags.all("agent").map((name) => adapterNamed(name)?.name ?? name);
    const allows = (wanted: string[], value = ""): boolean =>
      wanted.length === 0 || wanted.includes(value);
    const select = (entry: LogEntry): LogEntry | undefined =>
      entry.sessions.some((mark) => allows(sessions, mark.session) && allows(agents, mark.agent))
        ? entry
        : undefined;
    const query = { ...await rangeAndPaths(operands), rewrites: new Rewrites() };
    const isFiltered = sessions.length + agents.length > 0;
    if (await printLog(query, flags, isFiltered ? select : undefined) === 0 && isFiltered) {
      say("no commit here matches", "see 'byline stats' for the agents and the whole session ids");
    }
  },
}];

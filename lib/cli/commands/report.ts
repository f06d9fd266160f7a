import { print, printable, printJson } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { journalsIn } from "../../report/sources.ts";
import { writeReport } from "../../report/write.ts";
import { artifactsFolder } from "../../session/environment.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { Progress } from "../terminal.ts";

export const commands: Command[] = [{
  name: "report",
  operands: "[artifacts...]",
  summary: "Write one offline page about the sessions in some artifacts folders",
  options: { "-o, --output <file>": "The page to write (default: report.html)", ...JSON_OPTION },
  examples: ["byline report -o report.html", "byline report uploads/* -o report.html"],
  run(folders, flags) {
    const output = flags.get("output") ?? "report.html";
    const sources = journalsIn(folders.length > 0 ? folders : [artifactsFolder()]);
    const progress = new Progress("Reading sessions");
    const totals = writeReport(sources, output, (done) => progress.update(done, sources.length));
    progress.clear();
    if (flags.has("json")) return printJson({ output, ...totals });
    const contents = `${plural(totals.sessions, "session")}, ${plural(totals.events, "event")}`;
    print(`wrote ${printable(output)}: ${contents}`);
  },
}];

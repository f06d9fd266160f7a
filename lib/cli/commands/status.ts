import { printJson } from "../../base/print.ts";
import { redact } from "../../base/redact.ts";

import { attempt, type Check, ok, warning } from "../../doctor/check.ts";
import { checkFiles } from "../../doctor/files.ts";
import { checkAgents, checkOverruns } from "../../doctor/recording.ts";
import { checkWiring } from "../../doctor/wiring.ts";
import type { Config } from "../../git/config_values.ts";
import { repositoryAt } from "../../git/repository.ts";
import { recentOverruns } from "../../history/overruns.ts";
import { resolveSession } from "../../hook/session.ts";
import { installations } from "../../install/manifest.ts";
import { fetchesLinks, isSharing } from "../../links/share.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { type Cell, printTable } from "../terminal.ts";

const STYLES = { ok: "green", warn: "yellow", fail: "red" } as const;

export const commands: Command[] = [{
  name: "status",
  summary: "Show how byline is wired in here, what is broken, and the week's overruns",
  options: JSON_OPTION,
  examples: ["byline status", "byline status --json"],
  async run(_, flags) {
    const repository = repositoryAt(Deno.cwd());
    const { checks, route } = await checkWiring(repository);
    const prefix = route.prefix ?? installations(route.config).at(-1)?.prefix;
    if (prefix) checks.push(...await attempt("files", () => checkFiles(prefix)));
    checks.push(...await attempt("agents", agentChecks));
    const { session, problem } = await resolveSession();
    checks.push(
      problem
        ? warning("session", problem, "run 'byline session start', or set BYLINE_SESSION")
        : ok("session", session?.id ?? "none"),
    );
    if (repository) checks.push(...await attempt("sharing", () => sharingCheck(route.config)));
    const overruns = recentOverruns(repository);
    checks.push(checkOverruns(overruns));
    for (const check of checks) check.message = redact(check.message);

    const healthy = checks.every(({ status }) => status !== "fail");
    if (flags.has("json")) {
      const week = { count: overruns.length, last: overruns.at(-1) };
      printJson({ v: 1, installed: !!route.through, healthy, checks, overruns: week });
    } else printTable(checks.flatMap(rowsOf));
    return healthy ? 0 : 1;
  },
}];

function agentChecks(): Check[] {
  const checks = checkAgents();
  const none = "none has byline's hooks, so no files are recorded for links";
  return checks[0] ? checks : [warning("agents", none, "run 'byline agents install'")];
}

async function sharingCheck(config: Config): Promise<Check> {
  if (!await isSharing()) return ok("sharing", "off: links stay in this clone");
  const left = config.remotes().filter((name) => !fetchesLinks(config, name));
  if (left.length === 0) return ok("sharing", "on");
  const message = `on, but a fetch brings no links from ${left.join(", ")}`;
  return warning("sharing", message, "run 'byline notes share on'");
}

function rowsOf({ name, status, message, fix }: Check): Cell[][] {
  const row = [{ text: status, style: STYLES[status] }, name, message];
  return fix ? [row, ["", "", { text: `fix: ${fix}`, style: "dim" }]] : [row];
}

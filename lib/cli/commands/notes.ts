import { withBudget } from "../../base/budget.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { print, printable, printJson, say } from "../../base/print.ts";
import { redact } from "../../base/redact.ts";
import { gitConfig } from "../../git/config.ts";
import { currentRepository } from "../../git/repository.ts";
import type { LogEntry } from "../../history/log.ts";
import type { Mark } from "../../history/marks.ts";
import { fetchLinks, pushLinks, type Remote, setSharing, shareBudget } from "../../links/share.ts";
import { markLinked, readLinks } from "../../links/store.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";
import { COUNT_OPTION, printLog } from "../log_view.ts";
import { IS_TERMINAL } from "../terminal.ts";

export const commands: Command[] = [{
  name: "notes",
  operands: "[rev]",
  summary: "List the linked commits that a revision reaches",
  options: { ...COUNT_OPTION, ...JSON_OPTION },
  examples: ["byline notes", "byline notes main -n 5 --json"],
  async run([range], flags) {
    currentRepository();
    const links = await readLinks();
    const select = (entry: LogEntry): LogEntry | undefined => {
      const sessions = links.get(entry.commit)?.map((link): Mark => {
        return { relation: "inferred", source: "note", ...link };
      });
      return sessions?.length ? { ...entry, sessions } : undefined;
    };
    const count = await printLog({ range, limit: links.size }, flags, select);
    if (count === 0 && IS_TERMINAL && !flags.has("json")) print("no linked commits");
  },
}, {
  name: "notes share",
  operands: "<on|off>",
  summary: "Send links with each push and get them with each fetch, or stop",
  examples: ["byline notes share on", "byline notes share off"],
  async run([word]) {
    if (word !== "on" && word !== "off") {
      throw new UserError(`sharing is 'on' or 'off', not '${word}'`, "see 'byline notes --help'");
    }
    const remotes = await setSharing(currentRepository(), word === "on");
    if (word === "off") return print("sharing is off");
    print(`sharing is on${remotes.length ? ` with ${printable(remotes.join(", "))}` : ""}`);
    if (remotes.length === 0) say("there is no remote yet", "run this again once you add one");
  },
}, {
  name: "notes push",
  operands: "[remote]",
  summary: "Merge your links with a remote's and push them (default: origin)",
  options: JSON_OPTION,
  examples: ["byline notes push", "byline notes push upstream"],
  async run([given], flags) {
    const names = (await gitConfig()).remotes();
    const remote = given ?? (names.length === 1 ? names[0]! : "origin");
    return await withEach([remote], flags, async (remote) => {
      return await pushLinks(remote) ? "pushed links" : "no links to push";
    });
  },
}, {
  name: "notes fetch",
  operands: "[remote]",
  summary: "Update the read-only copy of a remote's links (default: every remote)",
  options: JSON_OPTION,
  examples: ["byline notes fetch", "byline notes fetch origin"],
  async run([given], flags) {
    const remotes = given === undefined ? (await gitConfig()).remotes() : [given];
    return await withEach(remotes, flags, async (remote) => {
      if (!await fetchLinks(remote)) return "has no links";
      markLinked(currentRepository());
      return "fetched links";
    });
  },
}];

/** Does one thing with each remote, each in its own time, and reports. One may fail alone. */
async function withEach(
  addresses: string[],
  flags: Flags,
  work: (remote: Remote) => Promise<string>,
): Promise<number> {
  currentRepository();
  if (addresses.length === 0) throw new UserError("there is no remote", "add one, or give a URL");
  const names = (await gitConfig()).remotes();
  const budget = await shareBudget();
  const results: { remote: string; ok: boolean; result: string }[] = [];
  for (const address of addresses) {
    const name = names.includes(address) ? address : undefined;
    const remote = redact(address);
    await withBudget(budget, "connect", () => work({ name, address })).then((result) => {
      results.push({ remote, ok: true, result });
      if (!flags.has("json")) print(printable(`${remote}: ${result}`));
    }, (error) => {
      results.push({ remote, ok: false, result: redact(messageOf(error)) });
      const hint = error instanceof UserError ? error.hint : undefined;
      say(`${remote}: ${messageOf(error)}`, hint ?? "check the remote with 'git remote -v'");
    });
  }
  if (flags.has("json")) printJson(results);
  return results.every(({ ok }) => ok) ? 0 : 2;
}

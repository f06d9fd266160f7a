import type { Adapter, Scope } from "../../adapters/adapter.ts";
import { ADAPTERS } from "../../adapters/all.ts";
import { type Change, installAgent, removeAgent } from "../../agent_setup/install.ts";
import { propose } from "../../agent_setup/proposal.ts";
import { openPullRequest } from "../../agent_setup/pull_request.ts";
import { Site } from "../../agent_setup/site.ts";
import { agentStatus } from "../../agent_setup/status.ts";
import { filesOf, OPT_INS } from "../../agent_setup/wiring.ts";
import { UserError } from "../../base/errors.ts";
import { inside, resolve } from "../../base/paths.ts";
import { print, printable, printJson, say } from "../../base/print.ts";
import { onPath } from "../../base/programs.ts";
import { plural } from "../../base/text.ts";
import { currentRepository, repositoryAt } from "../../git/repository.ts";
import { findDefaultBranch } from "../../policy/default_branch.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";
import { printTable } from "../terminal.ts";

const WHICH = {
  ...Object.fromEntries(
    ADAPTERS.map(({ name, title }): [string, string] => [`--${name}`, title]).sort(),
  ),
  "--all": "Every agent",
};
const ROOT = { "--root <dir>": "Take the system's files to be below this folder" };
const WHERE = { "--scope <project|user|system>": "Whose settings (default: project)", ...ROOT };
const EXTRAS = {
  "--prompts": "Also record a short, redacted summary of each prompt",
  "--restore-git-hooks": "Rewrite commands to run git's hooks where the agent turns them off",
};

/** `byline agents`: wiring byline into coding agents. */
export const commands: Command[] = [
  {
    name: "agents install",
    summary: "Add byline's hooks and MCP server to the agents named, or to those found",
    options: { ...WHICH, ...WHERE, ...EXTRAS, ...JSON_OPTION },
    examples: [
      "byline agents install --claude --codex",
      "byline agents install --all --scope user",
    ],
    async run(_, flags) {
      const site = siteOf(flags);
      const setup = site.setup(flags.get<Scope>("scope") ?? "project", optIns(flags));
      site.base(setup.scope);
      const adapters = chosen(flags) ?? detected(site);
      const changes: Change[] = [];
      for (const adapter of adapters) changes.push(...await installAgent(adapter, site, setup));
      const code = report(changes, site, flags);
      for (const adapter of adapters) {
        const none = filesOf(adapter, setup).length === 0 && `it has no ${setup.scope} scope`;
        const advice = adapter.advice?.[setup.scope] ?? none;
        if (advice) say(`${adapter.title}: ${advice}`);
      }
      if (setup.scope === "project" && changes.length > 0 && !onPath(setup.program)) {
        say("the hooks do nothing until 'byline' is on the agent's PATH", "or use '--scope user'");
      }
      return code;
    },
  },
  {
    name: "agents status",
    summary: "Show which agents have byline's hooks, and whether they work",
    options: { ...ROOT, ...JSON_OPTION },
    examples: ["byline agents status"],
    run(_, flags) {
      const installs = agentStatus(Deno.cwd(), siteOf(flags).root);
      const rows = installs.map(({ agent, scope, state, options, problem }) => {
        return [agent, scope, state, problem ?? options.join(" ")];
      });
      if (flags.has("json")) printJson(installs);
      else if (rows.length > 0) printTable(rows, ["Agent", "Scope", "State", ""]);
      else say("no agent has byline's hooks here", "run 'byline agents install'");
      return installs.some(({ state }) => state !== "installed") ? 1 : 0;
    },
  },
  {
    name: "agents remove",
    summary: "Take byline out of the settings of the agents named, or of all",
    options: { ...WHICH, ...WHERE, ...JSON_OPTION },
    examples: ["byline agents remove --codex"],
    async run(_, flags) {
      const site = siteOf(flags);
      const setup = site.setup(flags.get<Scope>("scope") ?? "project");
      const changes: Change[] = [];
      for (const adapter of chosen(flags) ?? ADAPTERS) {
        changes.push(...await removeAgent(adapter, site, setup));
      }
      const made = changes.filter(({ result }) => result !== "unchanged");
      if (made.length === 0) say(`nothing to remove at ${setup.scope} scope`);
      return report(made, site, flags);
    },
  },
  {
    name: "agents pr",
    summary: "Commit the project's hook files on a branch, and open a pull request with gh",
    options: {
      ...WHICH,
      "--branch <name>": "The branch (default: byline/agent-hooks)",
      ...EXTRAS,
      ...JSON_OPTION,
    },
    examples: ["byline agents pr --all"],
    async run(_, flags) {
      const repository = currentRepository();
      const adapters = chosen(flags) ?? detected(siteOf(flags));
      const base = await findDefaultBranch(repository);
      if (!base) {
        throw new UserError("no default branch", "run 'git remote set-head origin --auto'");
      }
      const branch = flags.get("branch") ?? "byline/agent-hooks";
      const { commit, files } = await propose(repository, base, branch, adapters, optIns(flags));
      const url = commit && await openPullRequest(repository, base, branch);
      if (flags.has("json")) return printJson({ base: base.name, branch, commit, files, url });
      if (!commit) return print(printable(`'${base.name}' has these hooks already`));
      print(printable(url ?? `branch '${branch}' has ${plural(files.length, "file")} to merge`));
      if (!url) say("no pull request was opened: that needs gh and a remote", "push the branch");
    },
  },
];

function siteOf(flags: Flags): Site {
  const root = resolve(Deno.cwd(), flags.get("root") ?? "/").replace(/^\/$/, "");
  return new Site(repositoryAt(Deno.cwd())?.root, root);
}

function optIns(flags: Flags): string[] {
  return OPT_INS.filter((option) => flags.has(option.slice("--".length)));
}

function chosen(flags: Flags): Adapter[] | undefined {
  const named = ADAPTERS.filter(({ name }) => flags.has("all") || flags.has(name));
  return named.length > 0 ? named : undefined;
}

function detected(site: Site): Adapter[] {
  const found = site.detect();
  if (found.length > 0) return found;
  throw new UserError(
    "found no coding agent here",
    "name one, as '--help' lists them, or use '--all'",
  );
}

function report(changes: Change[], { project }: Site, flags: Flags): number {
  const shown = (path: string): string => (project && inside(project, path)) || path;
  const failed = changes.filter(({ result }) => result === "failed");
  const done = changes.filter(({ result }) => result !== "failed");
  if (flags.has("json")) printJson(changes);
  else printTable(done.map(({ agent, result, path }) => [agent, result, shown(path)]));
  for (const { path, problem, hint } of failed) {
    say(`left '${shown(path)}' alone: ${problem}`, hint);
  }
  return failed.length > 0 ? 2 : 0;
}

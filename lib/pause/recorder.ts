// The commands that switch the recorder off. These are denied with or without a policy.
import type { ConfigValue } from "../git/config_values.ts";
import { Arguments, COMMIT_SYNTAX, PUSH_SYNTAX } from "../git/options.ts";
import type { GitCall, SimpleCommand } from "../shell/command.ts";
import { configParameters } from "../shell/git.ts";
import { isWiredGlobally } from "./config_edits.ts";
import { type Finding, quoted, TELL_THE_PERSON } from "./finding.ts";

const RECORDER_KEY = /^(core\.hookspath$|(hook|byline)(\.|$))/i;
const PIN_VARIABLE = /^GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)$/;

const ADMINISTRATIVE = new RegExp(
  "^(install|uninstall|hook|launched|agent|gc|approve|session (start|end)|provenance (enable|disable)|" +
    "agents (install|remove)|policy set|approvals (approve|deny)|seal .*--key)( |=|$)",
);

/** How each hook installer is called, behind whatever starts it. */
const HOOK_INSTALLER = new RegExp(
  "^((npx|bunx|uvx|pnpm|yarn|(npm|pnpm|yarn|bundle) exec|(pnpm|yarn) dlx|(poetry|pipx|uv) run|" +
    "python[\\d.]* -m)( -y| --yes| --no-install| --no| --)* )?(\\S*/)?" +
    "((pre[-_]commit|prek|lefthook(@\\S+)?) (install|install-hooks|uninstall)|" +
    "git[ -]lfs (install|update|uninstall)|husky(@\\S+)?|simple-git-hooks|overcommit --install)( |$)",
);

/** What a command does to the recorder, if anything. */
export function judgeRecorder(command: SimpleCommand): Finding[] {
  const { name, git, sets } = command;
  return [
    ...sets.map((set) => judgeVariable(set, command)),
    ...git ? [judgeOverride(git.config), judgeGit(git)] : [],
    name === "byline" ? judgeByline(command.args) : undefined,
  ].filter((finding) => finding !== undefined);
}

function denial(rule: string, problem: string, next: string): Finding {
  return { decision: "deny", rule: `recorder.${rule}`, problem, next };
}

function note(rule: string, problem: string): Finding {
  return { decision: "allow", rule: `recorder.${rule}`, problem, next: "" };
}

function judgeVariable(
  [name, value]: SimpleCommand["sets"][number],
  { git }: SimpleCommand,
): Finding | undefined {
  const next = "run the command with the environment as it is";
  if (name.startsWith("BYLINE_")) {
    return denial("variable", `changing ${name} changes what byline records`, next);
  }
  const records = git && /^(commit|push|merge|rebase|cherry-pick|revert|am)$/.test(git.command);
  if (name === "*") {
    const needed = Object.keys(Deno.env.toObject()).some((name) => name.startsWith("BYLINE_"));
    if (!records || !(needed || isPinned() || isWiredGlobally())) return undefined;
    return denial("variable", "an empty environment hides this git command from byline", next);
  }
  const hidesSystem = name === "GIT_CONFIG_NOSYSTEM"
    ? value !== undefined && !/^(0|false|no|off|)$/i.test(value)
    : name === "GIT_CONFIG_SYSTEM" && value !== Deno.env.get(name);
  const hidesGlobal = records && /^(HOME|GIT_CONFIG_GLOBAL)$/.test(name) &&
    value !== Deno.env.get(name) && isWiredGlobally() && !isPinned();
  if (hidesSystem || hidesGlobal) {
    return denial("config", `${name} hides the config that wires byline in`, next);
  }
  if (!PIN_VARIABLE.test(name)) return undefined;
  if (isPinned() && Deno.env.has(name) && !extendsPin(name, value)) {
    return denial("config", `${name} holds the hooks path that wires byline in`, next);
  }
  if (name === "GIT_CONFIG_PARAMETERS") return judgeOverride(configParameters(value ?? ""));
  return name.includes("KEY") ? judgeOverride([[value ?? "", ""]]) : undefined;
}

/** Whether the environment holds a hooks path, as `env.sh` and the images set it. */
function isPinned(): boolean {
  return Object.entries(Deno.env.toObject())
    .some(([name, value]) => PIN_VARIABLE.test(name) && /core\.hookspath/i.test(value));
}

function extendsPin(name: string, value = ""): boolean {
  const now = Deno.env.get(name)!;
  return name === "GIT_CONFIG_COUNT" ? !(Number(value) < Number(now)) : value === now;
}

function judgeOverride(config: ConfigValue[]): Finding | undefined {
  const key = config.find(([key]) => RECORDER_KEY.test(key))?.[0];
  if (key === undefined) return undefined;
  const problem = `overriding ${quoted(key)} takes byline out of this command`;
  return denial("config", problem, "run the command without that setting");
}

function judgeGit({ command, args }: GitCall): Finding | undefined {
  if (command === "config") return judgeConfig(args);
  if (command === "push") {
    const parsed = new Arguments(args, PUSH_SYNTAX);
    if (parsed.flag("verify") !== false || parsed.flag("dry-run", "-n")) return undefined;
    const next = "run the same push without --no-verify, and mend what a hook refuses";
    return denial("no-verify", "--no-verify skips the hook that checks and records a push", next);
  }
  if (command === "commit") {
    const last = new Arguments(args, COMMIT_SYNTAX).find("-n", "--no-verify", "--verify");
    if (last?.name.match(/^-+n/)) return note("commit-no-verify", "the commit skips its checks");
  }
}

function judgeConfig(args: string[]): Finding | undefined {
  const parsed = new Arguments(args, {
    short: "ft",
    long: ["file", "type", "default", "comment", "value"],
  });
  const [verb = "", ...rest] = parsed.operands;
  const hasVerb = /^(set|unset|(rename|remove)-section)$/.test(verb);
  const [key = "", value] = hasVerb ? rest : parsed.operands;
  const removes = (hasVerb && verb !== "set") ||
    parsed.find("--unset-all", "--remove-section", "--rename-section");
  const reads = parsed.find("--get-all", "--get-regexp", "--get-urlmatch", "--list", "-l");
  if (reads || !(removes || value !== undefined) || parsed.find("-f", "--file")) return undefined;
  const shared = parsed.find("--system", "--global");
  if (!RECORDER_KEY.test(key) && !(shared && /^core$/i.test(key))) return undefined;
  if (!shared && !/^(hook\.)?byline/i.test(key)) {
    return note("repository-hooks", `the repository's own ${quoted(key)} changes`);
  }
  return denial("config", `changing ${quoted(key)} changes what byline records`, TELL_THE_PERSON);
}

function judgeByline(args: string[]): Finding | undefined {
  if (args[0] === "exec") {
    const inner = args.slice(args[1] === "--" ? 2 : 1).join(" ");
    if (/^(-h|--help|)$/.test(inner) || HOOK_INSTALLER.test(inner)) return undefined;
    const problem = "'byline exec' hides byline from a command, and is only for hook installers";
    return denial("exec", problem, "run the command without 'byline exec'");
  }
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (own.some((arg) => /^(-h|--help|--dry-run)$/.test(arg))) return undefined;
  const words = ADMINISTRATIVE.exec(args.join(" "))?.[1];
  if (!words) return undefined;
  const next = `\`byline status\` shows how things stand; ${TELL_THE_PERSON}`;
  return denial("administration", `${quoted(`byline ${words}`)} is for the operator to run`, next);
}

import { readConfigFiles } from "../git/config_files.ts";
import { Config, type ConfigValue } from "../git/config_values.ts";
import { GLOBAL_WITH_VALUE } from "../git/options.ts";
import { repositoryAt } from "../git/repository.ts";
import { type GitCall, isKnown, locate, type SimpleCommand, UNKNOWN } from "./command.ts";
import type { Scope } from "./scope.ts";
import type { Inner } from "./wrappers.ts";

/** Git's most used commands. An alias cannot hide one, so no configuration is read for them. */
const BUILT_IN = new Set(
  ("add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean clone " +
    "commit config describe diff fetch grep init log ls-files ls-remote ls-tree merge merge-base " +
    "mv notes pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog " +
    "show stash status submodule switch tag worktree").split(" "),
);

/** Reads git command lines, remembering the aliases that the same line defines. */
export class GitReader {
  private defined = new Map<string, string>();
  private files = new Map<string, Config>();

  /** The command behind git's global options and aliases, and what it hands to a shell. */
  read(command: SimpleCommand, scope: Scope): { call: GitCall; inner: Inner[] } {
    const dashed = command.name.slice("git-".length);
    const gitDir = scope.variables.get("GIT_DIR");
    const cwd = gitDir ? locate(command.cwd, gitDir) : command.cwd;
    const call: GitCall = { command: "", args: [], cwd, config: environmentConfig(scope) };
    takeGlobalOptions(call, dashed ? [dashed, ...command.args] : command.args, scope);
    for (const seen = new Set<string>(); !BUILT_IN.has(call.command) && !seen.has(call.command);) {
      seen.add(call.command);
      const alias = this.alias(call);
      if (alias?.startsWith("!")) {
        const script = `${alias.slice(1)} "$@"`;
        return { call, inner: [{ script, positional: call.args, cwd: call.cwd }] };
      }
      if (alias) takeGlobalOptions(call, [...splitWords(alias), ...call.args], scope);
    }
    const at = call.command === "config" ? call.args.findIndex((arg) => /^alias\./i.test(arg)) : -1;
    if (at >= 0 && call.args[at + 1]) {
      this.defined.set(call.args[at]!.toLowerCase(), call.args[at + 1]!);
    }
    return { call, inner: commandsRunBy(call) };
  }

  private alias({ command, cwd, config }: GitCall): string | undefined {
    if (!this.files.has(cwd)) {
      this.files.set(cwd, readConfigFiles(isKnown(cwd) ? repositoryAt(cwd) : undefined));
    }
    const key = `alias.${command}`;
    return new Config([]).with(config).get(key) ?? this.defined.get(key.toLowerCase()) ??
      this.files.get(cwd)!.get(key);
  }
}

/** The values in `GIT_CONFIG_PARAMETERS`, in its old form `'k=v'` and its new form `'k'='v'`. */
export function configParameters(text: string): ConfigValue[] {
  return splitWords(text).map(keyAndValue);
}

function takeGlobalOptions(call: GitCall, words: string[], scope: Scope): void {
  let at = 0;
  while (words[at]?.startsWith("-") && !/^(-h|--help)$/.test(words[at]!)) {
    const word = words[at++]!;
    const [name, value] = GLOBAL_WITH_VALUE.test(word)
      ? [word, words[at++] ?? ""]
      : keyAndValue(word);
    if (name === "-C" || name === "--git-dir") call.cwd = locate(call.cwd, value);
    if (name === "-c") call.config.push(keyAndValue(value));
    if (name === "--config-env") {
      const [key, variable] = keyAndValue(value);
      call.config.push([key, scope.get(variable) ?? UNKNOWN]);
    }
  }
  call.command = words[at] ?? "";
  call.args = words.slice(at + 1);
}

function environmentConfig({ variables }: Scope): ConfigValue[] {
  const values: ConfigValue[] = [];
  for (let key; (key = variables.get(`GIT_CONFIG_KEY_${values.length}`));) {
    values.push([key, variables.get(`GIT_CONFIG_VALUE_${values.length}`) ?? UNKNOWN]);
  }
  return values.concat(configParameters(variables.get("GIT_CONFIG_PARAMETERS") ?? ""));
}

function keyAndValue(text: string): ConfigValue {
  const at = text.indexOf("=");
  return at < 0 ? [text, "true"] : [text.slice(0, at), text.slice(at + 1)];
}

/** Splits text as git splits an alias: with quotes and backslashes, but no shell's expansions. */
export function splitWords(text: string): string[] {
  return (text.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [])
    .map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"));
}

function commandsRunBy({ command, args, cwd }: GitCall): Inner[] {
  if (command === "bisect" && args[0] === "run") return [{ words: args.slice(1), cwd }];
  if (command === "submodule" && args.includes("foreach")) {
    const rest = args.slice(args.indexOf("foreach") + 1);
    return [{ script: rest.slice(rest.findIndex((arg) => !arg.startsWith("-"))).join(" "), cwd }];
  }
  if (command !== "rebase") return [];
  return args.flatMap((arg, at) => {
    const [, attached] = /^(?:-i?x|--exec?(?:=|$))(.*)/s.exec(arg) ?? [];
    return attached === undefined ? [] : [{ script: attached || (args[at + 1] ?? ""), cwd }];
  });
}

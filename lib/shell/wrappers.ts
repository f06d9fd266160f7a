// Programs that run another command: how each is told what to run.
import { LIMITS } from "../base/limits.ts";
import { locate, type SimpleCommand, UNKNOWN } from "./command.ts";

/** What a wrapper runs: a program with its arguments, or a script for a shell. */
export interface Inner {
  words?: string[];
  script?: string;
  /** The script's `$1`, `$2`… */
  positional?: string[];
  cwd?: string;
  sets?: SimpleCommand["sets"];
}

/** Each wrapper's options that take the next word, and how many operands precede the command. */
const PASS_THROUGH = new Map<string, [valued: string, operands?: number]>(Object.entries({
  sudo: ["-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir"],
  doas: ["-u -C"],
  env: ["-u -C -S -a --unset --chdir --split-string --argv0"],
  command: [""],
  builtin: [""],
  exec: ["-a"],
  nohup: [""],
  setsid: [""],
  busybox: [""],
  unbuffer: [""],
  chronic: [""],
  "ssh-agent": ["-a -t"],
  "xvfb-run": ["-n -s -f -e"],
  fakeroot: [""],
  "cross-env": [""],
  caffeinate: ["-t -w"],
  time: ["-f -o --format --output"],
  nice: ["-n --adjustment"],
  ionice: ["-c -n --class --classdata"],
  stdbuf: ["-i -o -e"],
  strace: ["-e -o -p -s -u -E -P"],
  timeout: ["-s -k --signal --kill-after", 1],
  taskset: ["", 1],
  chrt: ["", 1],
  flock: ["-w -E --timeout --wait", 1],
  watch: ["-n --interval"],
  xargs: ["-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"],
  npx: ["-p -c --package --call"],
  bunx: ["-p --package"],
  uvx: ["-p --from --with --python"],
  "npm exec": ["-p -c -w --package --call --workspace"],
  "pnpm exec": [""],
  "pnpm dlx": ["--package"],
  "yarn exec": [""],
  "yarn dlx": ["-p --package"],
  "bundle exec": [""],
  "poetry run": [""],
  "pipx run": ["--spec"],
  "uv run": ["-p --with --python --project --extra --group --package"],
  "direnv exec": ["", 1],
  "byline exec": [""],
}));

const SHELL = /^(ba|da|z|k|a|mk)?sh$/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** What a command runs in turn. */
export function unwrap(
  command: SimpleCommand,
  fileText: (path: string) => string | undefined,
): Inner[] {
  const { name, args } = command;
  if (SHELL.test(name) || name === "source" || name === ".") return shell(command, fileText);
  if (name === "eval") return [{ script: args.join(" ") }];
  if (name === "trap") return [{ script: args[args[0] === "--" ? 1 : 0] ?? "" }];
  if (name === "su" || name === "script") return scriptOption(args);
  if (name === "find") return findActions(args);
  const key = PASS_THROUGH.has(name) ? name : `${name} ${args[0]}`;
  const syntax = PASS_THROUGH.get(key);
  return syntax ? passThrough(command, args.slice(key === name ? 0 : 1), ...syntax) : [];
}

function passThrough(command: SimpleCommand, args: string[], valued: string, skip = 0): Inner[] {
  const { name, cwd, input } = command;
  const { options, rest } = leadingOptions(args, valued.split(" "));
  const value = (...names: string[]): string | undefined =>
    options.findLast(([option]) => names.includes(option))?.[1];
  const words = rest.slice(rest[skip] === "--" ? skip + 1 : skip);
  switch (name) {
    case "command":
      return value("-v", "-V") === undefined ? [{ words }] : [];
    case "watch":
      return [{ script: words.join(" ") }];
    case "flock":
      return words[0]?.startsWith("-") ? scriptOption(words) : [{ words }];
    case "npx":
    case "npm":
      return [{ script: value("-c", "--call"), words: withoutVersion(words) }];
    case "xargs": {
      const text = value("-a", "--arg-file") ?? input?.().trim();
      const items = text === undefined || value("-a", "--arg-file") ? UNKNOWN : text;
      const mark = value("-I") ?? (value("-i", "--replace") === "" ? "{}" : value("--replace"));
      if (!mark) return [{ words: [...words.length ? words : ["echo"], ...items.split(/\s+/)] }];
      const isLarge = items.length * words.join(" ").length > LIMITS.commandBytes;
      const lines = isLarge ? [UNKNOWN] : items.split("\n");
      return lines.map((line) => ({ words: words.map((word) => word.split(mark).join(line)) }));
    }
    case "env":
    case "cross-env":
    case "sudo": {
      const sets: SimpleCommand["sets"] = name === "sudo" ? [] : options.flatMap(unsetBy);
      const start = words.findIndex((word) => !ASSIGNMENT.test(word));
      for (const word of words.splice(0, start < 0 ? words.length : start)) {
        sets.push(ASSIGNMENT.exec(word)!.slice(1) as [string, string]);
      }
      const folder = value(name === "env" ? "-C" : "-D", "--chdir");
      const split = name === "env" ? value("-S", "--split-string") : undefined;
      const script = split && `${split} "$@"`;
      return [{ words, script, positional: words, sets, cwd: folder && locate(cwd, folder) }];
    }
  }
  return [{ words }];
}

/** The variables that one of `env`'s options takes away; `*` is all of them. */
function unsetBy([option, value]: [string, string]): SimpleCommand["sets"] {
  if (option === "-u" || option === "--unset") return [[value, undefined]];
  return ["-i", "-", "--ignore-environment"].includes(option) ? [["*", undefined]] : [];
}

function withoutVersion([program, ...args]: string[]): string[] {
  return program === undefined ? [] : [program.replace(/(?<=.)@[^@/]*$/, ""), ...args];
}

function leadingOptions(
  args: string[],
  valued: string[],
): { options: [name: string, value: string][]; rest: string[] } {
  const options: [string, string][] = [];
  let at = 0;
  while (args[at]?.startsWith("-")) {
    const word = args[at++]!;
    if (word === "--") break;
    if (word.startsWith("--") || word === "-") {
      const [name = "", ...value] = word.split("=");
      const takesNext = !value.length && valued.includes(name);
      options.push([name, takesNext ? args[at++] ?? "" : value.join("=")]);
      continue;
    }
    for (let i = 1; i < word.length; i++) {
      const takesValue = valued.includes(`-${word[i]}`);
      options.push([`-${word[i]}`, takesValue ? word.slice(i + 1) || (args[at++] ?? "") : ""]);
      if (takesValue) break;
    }
  }
  return { options, rest: args.slice(at) };
}

function shell(
  { args, cwd, input }: SimpleCommand,
  fileText: (path: string) => string | undefined,
): Inner[] {
  const dashed = args.map((arg) => /^\+[a-zA-Z]+$/.test(arg) ? `-${arg.slice(1)}` : arg);
  const { options, rest } = leadingOptions(dashed, ["-o", "-O", "--rcfile", "--init-file"]);
  const has = (name: string): boolean => options.some(([option]) => option === name);
  const [first, ...others] = rest;
  if (has("-n")) return [];
  if (has("-c")) return [{ script: first ?? "", positional: others.slice(1) }];
  const piped = first === undefined || first === "/dev/stdin" || has("-s");
  const script = piped ? input?.() : fileText(locate(cwd, first));
  return script === undefined ? [] : [{ script, positional: has("-s") ? rest : others }];
}

function scriptOption(args: string[]): Inner[] {
  const at = args.findIndex((arg) => /^(-[a-z]*c|--command(=.*)?)$/s.test(arg));
  return at < 0 ? [] : [{ script: /=(.*)/s.exec(args[at]!)?.[1] ?? args[at + 1] ?? "" }];
}

function findActions(args: string[]): Inner[] {
  const found = `${args[0]?.startsWith("-") ? "." : args[0]}/${UNKNOWN}`;
  const actions: Inner[] = [];
  let words: string[] | undefined;
  for (const arg of args) {
    if (arg === ";" || arg === "+") words = undefined;
    else if (words) words.push(arg.split("{}").join(found));
    else if (/^-(exec|ok)(dir)?$/.test(arg)) actions.push({ words: words = [] });
  }
  return actions;
}

/**
 * What a command may run, if it is the declared `wrapper`. Nothing is known of its options, so the
 * word after each may be a value or the program.
 */
export function unwrapDeclared({ name, args }: SimpleCommand, wrapper: string): Inner[] {
  const [program, ...words] = wrapper.split(/\s+/);
  if (name !== program || words.some((word, i) => word !== args[i])) return [];
  const rest = args.slice(words.length);
  const starts: number[] = [];
  for (const [at, arg] of rest.entries()) {
    if (arg.startsWith("-")) continue;
    starts.push(at);
    if (!/^-(?!-$)[^=]*$/.test(rest[at - 1] ?? "") || starts.length === 8) break;
  }
  const separator = rest.indexOf("--") + 1;
  if (separator && !starts.includes(separator)) starts.push(separator);
  return starts.map((at) => ({ words: ["env", ...rest.slice(at)] }));
}

import { basename } from "../base/paths.ts";
import type { SimpleCommand } from "../shell/command.ts";
import { splitWords } from "../shell/git.ts";
import { matchesWildcard } from "./finding.ts";
import type { Paths } from "./paths.ts";
import { isOption, spell, type Spelled } from "./spellings.ts";

/**
 * Whether a policy's rule, such as `git push --force`, covers a command. The rule's operands must
 * start the command's, and its options may stand anywhere, in any spelling. A rule that starts
 * `git -C <folder>` covers only commands that run in such a folder.
 */
export function covers(rule: string, command: SimpleCommand, paths: Paths): boolean {
  const [program = "", ...words] = splitWords(rule);
  const { git } = command;
  if (!command.name || !matchesWildcard(basename(program), git ? "git" : command.name)) {
    return false;
  }
  if (!git) return includes(command.name, words, command.args);

  if (words[0] === "-C") {
    const [, folder = ""] = words.splice(0, 2);
    if (!matchesWildcard(folder, paths.resolve(git.cwd))) return false;
  }
  const named = words[0]?.startsWith("-") ? "*" : words.shift() ?? "*";
  return matchesWildcard(named, git.command) && includes(`git ${git.command}`, words, git.args);
}

function includes(program: string, words: string[], args: string[]): boolean {
  // A last `*` says "and anything more", which every rule does.
  const wanted = spell(program, words.at(-1) === "*" ? words.slice(0, -1) : words);
  const given = spell(program, args);
  const hasOption = ({ name, value }: Spelled["options"][number]): boolean =>
    given.options.some((option) =>
      (isOption(program, option.name, name) || matchesWildcard(name, option.name)) &&
      (value === undefined || value.startsWith("-") || matchesWildcard(value, option.value ?? ""))
    );
  const present = wanted.options.filter((option) =>
    hasOption(words.includes(`${option.name}=${option.value}`) ? option : { name: option.name })
  );
  // `-fd` in a rule is met by `-f -d`, and `-auto` by itself.
  const isMet = ({ name }: { name: string }): boolean =>
    present.some((option) => option.name === name) ||
    (/^-[a-zA-Z]{2,4}$/.test(name) && [...name.slice(1)].every((c) => isMet({ name: `-${c}` })));
  return wanted.options.every(isMet) && startsWith(given, wanted);
}

function startsWith(given: Spelled, wanted: Spelled): boolean {
  let at = 0;
  for (const { word: pattern, optional: isValue } of wanted.operands) {
    const matches = (word: string): boolean => matchesWildcard(pattern, word);
    // The value in `kubectl delete -n prod` may stand anywhere, also as `-n=prod`.
    if (isValue && given.options.some(({ value }) => value !== undefined && matches(value))) {
      continue;
    }
    while (given.operands[at]?.optional && !matches(given.operands[at]!.word)) at++;
    const operand = given.operands[at++];
    if (!operand || !matches(operand.word)) return false;
  }
  return true;
}

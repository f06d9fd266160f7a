import { type Command, optionsOf } from "./command.ts";

/** A completion script for bash or zsh, made from the command table. */
export function completionScript(shell: "bash" | "zsh", commands: Command[]): string {
  const names = commands.map(({ name }) => name.split(" "));
  const firstWords = [...new Set(names.map(([first]) => first!))];
  const below = (word: string): string[] =>
    names.flatMap(([first, second]) => first === word && second ? second : []);
  const branch = (pattern: string, words: string[]): string =>
    `    ${pattern}) offers='${words.join(" ")}' ;;`;

  // Each branch matches the words before the cursor; the longest command names come first.
  const branches = commands.toSorted((a, b) => b.name.length - a.name.length).flatMap((command) => {
    const options = optionsOf(command);
    const choices = /^<(\w+(?:\|\w+)+)>/.exec(command.operands ?? "")?.[1]?.split("|") ?? [];
    const flags = [...options.map(({ long }) => `--${long}`), "--help"];
    return [
      ...options.filter(({ takesValue }) => takesValue).map(({ long, choices }) =>
        branch(`'${command.name} '*'--${long} '`, choices ?? [])
      ),
      branch(`'${command.name} '`, [...below(command.name), ...choices, ...flags]),
      branch(`'${command.name} '*`, flags),
    ];
  });
  const groups = firstWords.filter((word) => !commands.some(({ name }) => name === word))
    .map((word) => branch(`'${word} '`, below(word)));

  return `${shell === "zsh" ? "autoload -Uz bashcompinit && bashcompinit\n" : ""}_byline() {
  local offers= typed= i
  for ((i = 1; i < COMP_CWORD; i++)); do typed="$typed\${COMP_WORDS[i]} "; done
  case $typed in
${[branch("''", [...firstWords, "--help", "--version"]), ...groups, ...branches].join("\n")}
  esac
  COMPREPLY=($(compgen -W "$offers" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _byline byline`;
}

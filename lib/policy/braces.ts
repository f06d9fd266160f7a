/** The first `{a,b}` that has no other inside it. A range such as `{1..3}` is not one. */
const CHOICE = /(?<!\\)\{((?:[^{}\\,]|\\.|\{[^{},]*\})*(?:,(?:[^{}\\,]|\\.|\{[^{},]*\})*)+)\}/;

/** The patterns without `{a,b}` that a pattern stands for. */
export function expandBraces(pattern: string): string[] {
  const choice = CHOICE.exec(pattern);
  if (!choice) return [pattern];
  const patterns = optionsOf(choice).map((option) => pattern.replace(CHOICE, () => option));
  return [...new Set(patterns.flatMap(expandBraces))];
}

/** The most patterns that {@link expandBraces} could give, found without making them. */
export function countChoices(pattern: string): number {
  const choice = CHOICE.exec(pattern);
  return choice ? optionsOf(choice).length * countChoices(pattern.replace(CHOICE, "")) : 1;
}

function optionsOf(choice: RegExpExecArray): string[] {
  return choice[1]!.split(/(?<!\\),/);
}

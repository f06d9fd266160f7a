import type { Word } from "unbash";
import { LIMITS } from "../base/limits.ts";
import { locate, UNKNOWN } from "./command.ts";
import { type Expander, expandWord, mayGlob } from "./expand.ts";

/** The files that an absolute glob names. */
export type Matcher = (glob: string) => string[];

/** What a `for` loop's variable goes through, where the loops around it go `rounds` times. */
export function loopValues(
  words: readonly Word[],
  rounds: number,
  context: Expander,
  matches?: Matcher,
): string[] {
  const expanded = words.map((word) => {
    const values = expandWord(word, context);
    const files = matches && mayGlob(word.text)
      ? values.flatMap((value) => filesNamedBy(value, context, matches))
      : values;
    return { values, files };
  });
  const matched = expanded.flatMap(({ files }) => files);
  // With too many files, a glob stays one, and is matched wherever the variable names a path.
  const all = matched.length * rounds <= LIMITS.loopValues
    ? matched
    : expanded.flatMap(({ values }) => values);
  return all.length > 0 && all.length <= LIMITS.loopValues ? all : [UNKNOWN];
}

/** The names that match a glob. Where none does yet, only running the line would tell them. */
function filesNamedBy(glob: string, { scope, allowance }: Expander, matches: Matcher): string[] {
  const path = locate(scope.cwd, glob);
  const folder = path.slice(0, path.length - glob.length);
  const found = matches(path).filter((file) => file.startsWith(folder));
  allowance.spend(8 * found.length);
  if (found.length === 0) return [glob.replace(/\*+/g, UNKNOWN)];
  return found.map((file) => file.slice(folder.length));
}

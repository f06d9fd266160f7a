// Loading the full parser takes most of the time that a decision has, and most command lines use
// little of the grammar. This reads those few forms into the same nodes, and declines all others.
// A property test holds it to the full parser's answers.
import type { ParsedScript } from "unbash";
import type { Parser } from "./walk.ts";

/** The line needs the full parser. */
export class NotPlain extends Error {}

/** A separator; a redirection's descriptor and operator; a word; or anything else. */
const TOKEN =
  /[ \t]*(?:(&&|\|\|?|[;\n]|$)|([12]?)(>&(?=\d(?:\s|$))|>>?|<(?!<))|((?:[\w@%+=:,./^-]|\b~|'[^']*'|"[^"$`\\]*")+)|[^])/y;

/** An assignment, or a word that the shell itself gives a meaning at the start of a command. */
const SPECIAL =
  /=|^(if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|time|coproc)$/;

interface Word {
  type: "Word";
  text: string;
  value: string;
}

/** Reads lists and pipelines of commands whose words hold no expansion. */
export const PLAIN_PARSER: Parser = {
  parse: (source) => ({ type: "Script", commands: pipelinesOf(source) }) as unknown as ParsedScript,
  forEachChild: (node, visit) => (node as ParsedScript).commands.forEach(visit),
};

function pipelinesOf(source: string): object[] {
  const pipelines: object[] = [];
  let stages: object[] = [], words: Word[] = [], redirects: object[] = [];
  let open: object | undefined;
  TOKEN.lastIndex = 0;
  for (;;) {
    const [, separator, number, operator, text] = TOKEN.exec(source)!;
    if (text !== undefined) {
      // `3>file` and `a2>file` need more of the grammar than there is here.
      const touchesRedirection = /\d$/.test(text) && /[<>]/.test(source[TOKEN.lastIndex] ?? "");
      if (touchesRedirection || (words.length === 0 && SPECIAL.test(text))) throw new NotPlain();
      const value = text.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
      const word: Word = { type: "Word", text, value };
      if (open) redirects.push({ ...open, target: word });
      else words.push(word);
      open = undefined;
    } else if (open || words.length === 0 || (separator ?? operator) === undefined) {
      throw new NotPlain();
    } else if (operator) {
      const descriptor = number ? { value: Number(number) } : undefined;
      open = { type: "Redirect", operator, descriptor };
    } else {
      stages.push({ type: "Command", name: words[0], args: words.slice(1), prefix: [], redirects });
      [words, redirects] = [[], []];
      if (separator === "|") continue;
      pipelines.push({ type: "Pipeline", commands: stages });
      stages = [];
      if (TOKEN.lastIndex === source.length) return pipelines;
    }
  }
}

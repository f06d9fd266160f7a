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

/** `"$(cat <<'END' … END)"`, in which agents pass commit messages and posts. */
const QUOTATION = /[ \t]+("\$\(cat <<'(\w+)'\n((?:(?!\2).*\n)*)\2\n\)")(?=[ \t\n;&|]|$)/y;

interface Word {
  type: "Word";
  text: string;
  value?: string;
  parts?: object[];
}

/** Reads lists and pipelines of commands whose words hold no expansion, or are such a quotation. */
export const PLAIN_PARSER: Parser = {
  parse: (source) => ({ type: "Script", commands: pipelinesOf(source) }) as unknown as ParsedScript,
  forEachChild: (node, visit) => (node as ParsedScript).commands.forEach(visit),
};

/** Takes the next word, if it is a {@link QUOTATION}. */
function quotationIn(source: string): Word | undefined {
  QUOTATION.lastIndex = TOKEN.lastIndex;
  const [, text, , body] = QUOTATION.exec(source) ?? [];
  if (text === undefined) return undefined;
  TOKEN.lastIndex = QUOTATION.lastIndex;
  const name: Word = { type: "Word", text: "cat", value: "cat" };
  const redirects = [{ type: "HereDoc", operator: "<<", body: { text: body } }];
  const cat = { type: "Command", name, args: [], prefix: [], redirects };
  const expansion = { type: "CommandExpansion", script: { type: "Script", commands: [cat] } };
  return { type: "Word", text, parts: [{ type: "DoubleQuoted", parts: [expansion] }] };
}

function pipelinesOf(source: string): object[] {
  const pipelines: object[] = [];
  let stages: object[] = [], words: Word[] = [], redirects: object[] = [];
  let open: object | undefined;
  TOKEN.lastIndex = 0;
  for (;;) {
    const quotation = words.length > 0 && !open && source.includes("<<") && quotationIn(source);
    if (quotation) {
      words.push(quotation);
      continue;
    }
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

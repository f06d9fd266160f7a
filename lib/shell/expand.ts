import type { ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { type Allowance, SPLIT, UNKNOWN } from "./command.ts";
import type { Scope } from "./scope.ts";

/** What expanding a word needs from the walk. */
export interface Expander {
  scope: Scope;
  allowance: Allowance;
  /** Whether variables, globs and substitutions are all left unknown. */
  literal: boolean;
  /** Walks a substitution and gives what it prints. */
  substitute(script: ParsedScript | undefined): () => string;
  /** Gives a process substitution a file name, under which its output can be read. */
  openPipe(output: () => string): string;
  /** Does `work` one level of nesting down. */
  deeper<T>(work: () => T): T;
  /** Walks whatever a node holds. */
  descend(node: SyntaxNode): void;
}

/** The arguments that a word becomes. Globs stay as they were written. */
export function expandWord(word: Word, context: Expander): string[] {
  const parts = word.parts;
  if (!parts) return [withHome(word.value, word.text, context)];
  let texts = [""];
  for (const part of parts) {
    const values =
      part.type === "BraceExpansion" && !part.parts && /^\{[^{}]*,[^{}]*\}$/.test(part.text)
        ? part.text.slice(1, -1).split(",")
        : [expandPart(part, false, context)];
    texts = texts.flatMap((text) =>
      values.map((value) => {
        context.allowance.spend(values.length > 1 ? 16 + text.length + value.length : value.length);
        return text + value;
      })
    );
  }
  const quoted = /^["']/.test(word.text) && !word.text.includes("@");
  return texts.flatMap((text) => withHome(text, word.text, context).split(SPLIT))
    .filter((text) => text || quoted);
}

/** Whether a word can name files by a pattern. A variable may hold what a loop's glob stood for. */
export function mayGlob(text: string): boolean {
  const unquoted = text.replace(
    /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs,
    (quoted) => quoted[0] === '"' && /[$`]/.test(quoted) ? "$" : "",
  );
  return /[*?[$`]/.test(unquoted);
}

/** The one string that an assignment's value or a here-string becomes. */
export function expandValue(word: Word, context: Expander): string {
  return withHome(word.parts ? expandText(word.parts, context) : word.value, word.text, context);
}

/** The string that parts become where the shell does not split them. */
export function expandText(parts: readonly WordPart[], context: Expander): string {
  const text = parts.map((part) => expandPart(part, true, context)).join("");
  context.allowance.spend(text.length);
  return text.replaceAll(SPLIT, " ");
}

function expandPart(part: WordPart, quoted: boolean, context: Expander): string {
  const { scope, literal, allowance } = context;
  const result = (value: string | undefined): string => {
    if (literal || value === undefined) return UNKNOWN;
    allowance.spend(value.length);
    return quoted ? value : value.replace(/\s+/g, SPLIT);
  };
  const variable = (name: string): string | undefined =>
    name === "@" ? scope.positional.join(SPLIT) : scope.get(name);
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "Glob":
      context.descend(part);
      return literal ? UNKNOWN : part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(inner, true, context)).join("");
    case "SimpleExpansion":
      return result(variable(part.text.slice(1)));
    case "ParameterExpansion": {
      const { operation, prefix, index, parameter } = part;
      if (
        prefix || (index && !/^[@*]$/.test(index.text)) ||
        (operation && operation.type !== "Default")
      ) break;
      const operand = operation && context.deeper(() => expandValue(operation.operand, context));
      if (operation?.operator.endsWith("+")) return UNKNOWN;
      const fallback = operation?.operator.endsWith("?") ? undefined : operand;
      return result(fallback === undefined ? variable(parameter) : variable(parameter) || fallback);
    }
    case "CommandExpansion": {
      const output = context.substitute(part.script);
      return literal ? UNKNOWN : result(output().replace(/(?<!\n)\n+$/, ""));
    }
    case "ProcessSubstitution":
      return context.openPipe(context.substitute(part.script));
  }
  context.descend(part);
  return UNKNOWN;
}

function withHome(value: string, written: string, { scope }: Expander): string {
  return /^~(\/|$)/.test(written) ? (scope.get("HOME") ?? UNKNOWN) + value.slice(1) : value;
}

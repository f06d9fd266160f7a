// Edits to JSON with comments that touch no other byte. `modify` in jsonc-parser lays out the
// neighbouring lines anew, so that removing an entry would not give the old text back.
import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { UserError } from "../base/errors.ts";

/**
 * The tree of a text, or undefined when it holds no value.
 *
 * @throws {UserError} naming the first mistake and its line
 */
export function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  // A space in place of the BOM keeps every offset.
  const tree = parseTree(text.replace(/^\ufeff/, " "), errors, options);
  if (!errors[0]) return tree;
  const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new UserError(`${cause} on line ${text.slice(0, errors[0].offset).split("\n").length}`);
}

/** The line ending that a text uses. */
export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** The value under a key. Of two equal keys the last counts, as it does for the agents. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children!.findLast(({ children }) => children![0]!.value === key)?.children?.[1];
}

/** Puts other text in a node's place. */
export function replaced(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(endOf(node));
}

/** Adds a value to the end of a list, or under `key` to the end of an object. */
export function appended(text: string, parent: Node, value: unknown, key?: string): string {
  const last = parent.children!.at(-1);
  const close = endOf(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const trailing = last && commaAfter(text, last) !== undefined;
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const [before, after] = [text.slice(parent.offset, end), text.slice(end, close)];
  let added = ` ${name}${JSON.stringify(value)}`;
  if (!last || `${before}${after}`.includes("\n")) {
    const eol = lineEnding(text);
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const outer = indentAt(text, parent.offset);
    const indent = last && before.includes("\n") ? indentAt(text, last.offset) : outer + unit;
    added = `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll("\n", eol + indent);
    if (!last && !after.includes("\n")) added += eol + outer;
  }
  const split = last ? endOf(last) : end;
  const [comma, ownComma] = trailing ? ["", ","] : [last ? "," : "", ""];
  return text.slice(0, split) + comma + text.slice(split, end) + added + ownComma + text.slice(end);
}

/** Takes a value out of its list or object, with its key and one comma. Undoes {@link appended}. */
export function dropped(text: string, value: Node): string {
  const node = value.parent!.type === "property" ? value.parent! : value;
  const siblings = node.parent!.children!;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  // The comma becomes a mark that no JSON holds, so that the offsets stay as they are.
  const marked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const [before, after] = [marked.slice(0, node.offset), marked.slice(endOf(node))];
  // What follows on this line must not be drawn up into a comment on the line before.
  const staysApart = /\/\/[^\n]*$/.test(before.trimEnd()) && !/^\0?[ \t]*\r?\n/.test(after);
  return ((staysApart ? before : before.trimEnd()) + after).replace("\0", "");
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

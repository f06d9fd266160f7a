import { getNodeValue, type Node } from "jsonc-parser";
import type { ConfigFile, JsonEntry } from "../adapters/adapter.ts";
import { UserError } from "../base/errors.ts";
import { appended, dropped, lineEnding, member, replaced, treeOf } from "./json_text.ts";
import { isOwnHook, isOwnServer, type Merged, type Receipt } from "./ownership.ts";

type JsonFile = Extract<ConfigFile, { format: "json" }>;

/** A JSON file with byline's entries in it, up to date. */
export function addToJson({ entries, required = {} }: JsonFile, original: string): Merged {
  const receipt: Receipt = {};
  const tree = treeOf(original);
  const eol = lineEnding(original);
  let text = original;
  if (!tree) {
    receipt.blank = original;
    text += `${/\S[^\n]*$/.test(original) ? eol : ""}{}${eol}`;
  } else if (tree.type !== "object") throw new UserError("it does not hold an object");
  for (const route of entries.flatMap(routesOf)) {
    const node = nodeAt(original, route);
    if (node?.children?.length !== 0) continue;
    receipt.empty = { ...receipt.empty, [route.join("/")]: textOf(original, node) };
  }
  for (const [key, value] of Object.entries(required)) {
    const had = member(tree, key) !== undefined;
    if (had || hasHooks(original)) receipt.had = { ...receipt.had, [key]: had };
    if (!had) text = appended(text, treeOf(text)!, value, key);
  }
  return { text: entries.reduce(withEntry, text), receipt };
}

/** A JSON file without byline's entries, or undefined when nothing else was in it. */
export function removeFromJson(
  { entries, required = {} }: JsonFile,
  original: string,
  receipt: Receipt | undefined,
): string | undefined {
  let text = original;
  for (const entry of entries) {
    for (let node; (node = ownNodes(text, entry)[0]);) text = dropped(text, node);
  }
  if (text === original) return text;
  const routes = entries.flatMap(routesOf).sort((a, b) => b.length - a.length);
  const isBare = (node: Node): boolean => /^.\s*.$/.test(textOf(text, node));
  for (const route of routes.filter((route) => route.length > 0)) {
    const [node, was] = [nodeAt(text, route), receipt?.empty?.[route.join("/")]];
    if (node?.children?.length !== 0) continue;
    if (was !== undefined) text = restored(text, node, was);
    else if (isBare(node)) text = dropped(text, node);
  }
  for (const key of Object.keys(required)) {
    const node = member(treeOf(text), key);
    // Hooks that have come into the file since need the key too.
    if (node && !(receipt?.had?.[key] ?? hasHooks(text))) text = dropped(text, node);
  }
  const root = treeOf(text)!;
  if (root.children!.length > 0) return text;
  if (receipt?.empty?.[""] !== undefined) return restored(text, root, receipt.empty[""]);
  const rest = replaced(text, root, "").trim();
  if (!isBare(root) || rest !== (receipt?.blank ?? "").trim()) return text;
  return receipt?.blank;
}

function withEntry(text: string, entry: JsonEntry): string {
  const wanted = "item" in entry ? entry.item : entry.value;
  const own = ownNodes(text, entry);
  if (own.length === 1 && JSON.stringify(getNodeValue(own[0]!)) === JSON.stringify(wanted)) {
    return text;
  }
  if (own[0]) return withEntry(dropped(text, own[0]), entry);
  let parent = treeOf(text)!;
  for (const [depth, key] of entry.at.entries()) {
    const node = member(parent, key);
    if (!node) {
      const leaf = "item" in entry ? [wanted] : wanted;
      const value = entry.at.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), leaf);
      return appended(text, parent, value, key);
    }
    const isLast = depth === entry.at.length - 1;
    // A server of this name that somebody set up in their own way stays as it is.
    if (isLast && "value" in entry) return text;
    if (node.type !== (isLast ? "array" : "object")) {
      const name = entry.at.slice(0, depth + 1).join(".");
      throw new UserError(`'${name}' is not ${isLast ? "a list" : "an object"}`);
    }
    parent = node;
  }
  return appended(text, parent, wanted);
}

/** byline's nodes at an entry's place. In a group that has other commands too, only its own. */
function ownNodes(text: string, entry: JsonEntry): Node[] {
  const node = nodeAt(text, entry.at);
  if ("value" in entry) return node && isOwnServer(getNodeValue(node), entry.value) ? [node] : [];
  return (node?.type === "array" ? node.children! : []).flatMap((item) => {
    const group = member(item, "hooks")?.children ?? [item];
    const own = group.filter((hook) => hook.value === entry.item || isOwnHook(textOf(text, hook)));
    return own.length > 0 && own.length === group.length ? [item] : own;
  });
}

/** The places of the lists and objects that hold an entry, from the top of the file down. */
function routesOf(entry: JsonEntry): string[][] {
  const length = entry.at.length + ("item" in entry ? 1 : 0);
  return Array.from({ length }, (_, depth) => entry.at.slice(0, depth));
}

function nodeAt(text: string, route: string[]): Node | undefined {
  return route.reduce(member, treeOf(text));
}

function hasHooks(text: string): boolean {
  return Boolean(nodeAt(text, ["hooks"])?.children?.length);
}

function textOf(text: string, node: Node): string {
  return text.slice(node.offset, node.offset + node.length);
}

/** Gives an empty list or object its old spacing, unless somebody has since written in it. */
function restored(text: string, node: Node, was: string): string {
  const same = textOf(text, node).replace(/\s/g, "") === was.replace(/\s/g, "");
  return same ? replaced(text, node, was) : text;
}

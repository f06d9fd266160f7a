// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { expandHome } from "../base/home.ts";
import { inside } from "../base/paths.ts";
import { expandBraces } from "./braces.ts";

/** A `**` that stands for any number of folders. */
const ANY_FOLDERS = /(?:^|\/)(?:\*\*\/)+/;

const compiled = new Map<string, RegExp[]>();

/**
 * The pattern that covers `path`, which is relative to the repository's top. Patterns read as in
 * `.gitignore`: one with no slash matches at any depth, one that matches a folder covers what is
 * in it, and a later `!pattern` makes an exception.
 */
export function pathRule(patterns: string[], path: string): string | undefined {
  return lastMatch(patterns, (pattern) => covers(pattern, path));
}

/** Like {@link pathRule} for an absolute path, which `/etc/**` and `~/.ssh/**` can cover too. */
export function fileRule(patterns: string[], path: string, root?: string): string | undefined {
  const relative = root === undefined ? undefined : inside(root, path);
  return lastMatch(patterns, (pattern) => {
    const expanded = expandHome(pattern);
    if (relative !== undefined && covers(pattern, relative)) return true;
    return (relative === undefined || expanded.startsWith("/")) && covers(expanded, path.slice(1));
  });
}

/** The pattern that matches the whole of a branch's name, such as `main` or `release/*`. */
export function branchRule(patterns: string[], branch: string): string | undefined {
  return lastMatch(patterns, (pattern) => {
    return new RegExp(`^(?:${sourceOf(pattern.replace(/^refs\/heads\//, ""))})$`).test(branch);
  });
}

function lastMatch(patterns: string[], test: (pattern: string) => boolean): string | undefined {
  const last = patterns.findLast((rule) => test(rule.startsWith("!") ? rule.slice(1) : rule));
  return last?.startsWith("!") ? undefined : last;
}

function covers(pattern: string, path: string): boolean {
  let expressions = compiled.get(pattern);
  if (!expressions) {
    const name = pattern.replace(/\/+$/, "");
    const glob = name.includes("/") ? name : `**/${name}`;
    compiled.set(pattern, expressions = expandBraces(glob).map(expressionOf));
  }
  return expressions.some((expression) => expression.test(path));
}

function expressionOf(glob: string): RegExp {
  // The folder itself counts too: it may be a symlink or a submodule.
  const parts = glob.replace(/^\.?\//, "").replace(/(?<=.)(\/\*\*)*\/?$/, "").split(ANY_FOLDERS);
  return new RegExp(`^${parts.map(partSource).join("")}`, "s");
}

/** What stands between two `**`, with the folders before it, as a regular expression's source. */
function partSource(part: string, at: number, parts: string[]): string {
  const source = `${at > 0 ? "(?:[^/]*/)*?" : ""}(?:${sourceOf(part)})`;
  if (at === parts.length - 1) return `${source}(?:/|$)`;
  // A lookahead keeps its first match. Where the number of names is fixed, trying later ones finds
  // no more, at a cost that grows with the power of the number of parts.
  return part && `(?=(?<part${at}>${source}/))\\k<part${at}>`;
}

/** A glob as the source of a regular expression with no anchors. */
function sourceOf(glob: string): string {
  // To picomatch these characters are a regular expression's; in a file's name they are text.
  const literal = glob.replace(/(?<!\\)[()|+"]/g, "\\$&") || "**";
  const options = { dot: true, nonegate: true, noextglob: true, posix: true, fastpaths: false };
  return picomatch.makeRe(literal, { ...options, contains: true }).source;
}

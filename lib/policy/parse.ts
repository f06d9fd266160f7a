import { isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import { LIMITS } from "../base/limits.ts";
import { nearest } from "../base/nearest.ts";
import { parseBoolean } from "../git/config_values.ts";
import { countChoices } from "./braces.ts";
import { KEY_NAMES, KEYS, LOCK_NAMES, SECTIONS, type Shape } from "./keys.ts";
import { tooLarge } from "./policy_file.ts";
import { allowedSigner } from "./signing.ts";
import type { Key, Origin, Problem, Written } from "./types.ts";

/** A policy file, read. With any problem, `written` is not to be used. */
export interface Parsed {
  written: Written;
  problems: Problem[];
}

/** Reads a policy's text. Each problem names `source` and a line. */
export function parsePolicy(text: string, source: string, origin: Origin): Parsed {
  const parser = new Parser(source, origin);
  parser.read(text);
  return { written: parser.written, problems: parser.problems };
}

class Parser {
  readonly written: Written = { values: {}, locked: [] };
  readonly problems: Problem[] = [];
  private lines = new LineCounter();
  private choices = 0;
  private follow = (node: unknown): unknown => node;

  constructor(private source: string, private origin: Origin) {}

  read(text: string): void {
    if (text.length > LIMITS.policyBytes) {
      return void this.problems.push(tooLarge(this.source));
    }
    if (/[\0\ufffd]/.test(text.replace(/#.*/g, ""))) {
      const message = `${this.source}: the file is not UTF-8 text`;
      return void this.problems.push({ message, hint: "save it as UTF-8" });
    }
    // Every scalar stays text, so that a branch named 1.10 is not the number 1.1.
    const options = { lineCounter: this.lines, prettyErrors: false, schema: "failsafe" };
    const normal = text.replace(/\r\n?/g, "\n");
    const document = parseDocument(normal, options);
    const space = normal.search(/^[^#\n]*\u00a0/m);
    if (space >= 0) return this.fault(space, "a no-break space", "replace it with a plain space");
    const fence = normal.search(/^```/m);
    if (fence >= 0) return this.fault(fence, "a Markdown code fence", "remove the ``` lines");
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
      const message = error.code === "MULTIPLE_DOCS"
        ? "the file holds more than one YAML document"
        : error.message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
      return this.fault(
        error.pos[0],
        message,
        "mend the YAML; quote a value that starts with * or !",
      );
    }
    this.follow = (node) => {
      if (!isAlias(node)) return node;
      return node.resolve(document) ??
        this.fault(node, `'*${node.source}' is read as a YAML alias`, "put it in quotes");
    };
    this.section(document.contents, "");
  }

  private section(node: unknown, prefix: string): void {
    for (const [name, keyNode, value] of this.entries(node, prefix.slice(0, -1) || "a policy")) {
      const key = prefix + name;
      if (SECTIONS.includes(key)) this.section(value, `${key}.`);
      else if (key === "locked") this.locks(keyNode, value);
      else if (name.includes(".") || !Object.hasOwn(KEYS, key)) {
        this.fault(keyNode, `unknown key '${key}'`, suggestKey(name, prefix));
      } else if (!isEmpty(value) || typeof KEYS[key as Key][1] !== "object") {
        // A list may be left empty; a choice may not, as the default could be the looser one.
        Object.assign(this.written.values, { [key]: this.value(value, key, KEYS[key as Key][0]) });
      }
    }
  }

  private value(node: unknown, key: string, shape: Shape): unknown {
    const text = isScalar(node) ? String(node.value).trim().toLowerCase() : "?";
    const bad = (expected: string): void =>
      this.fault(node, `bad value for '${key}'`, `set it to ${expected}`);
    if (Array.isArray(shape)) {
      return shape.includes(text) ? text : bad(`one of ${shape.join(", ")}`);
    }
    if (shape === "boolean") return (text ? parseBoolean(text) : undefined) ?? bad("true or false");
    if (shape === "seconds") {
      return /^[1-9]\d{0,4}$/.test(text) ? Number(text) : bad("whole seconds, from 1 to 99999");
    }
    if (shape === "checks") {
      return Object.fromEntries(
        this.entries(node, "'checks'").map(([name, keyNode, command]) => {
          if (isScalar(command) && !isEmpty(command)) return [name, String(command.value)];
          return [
            name,
            this.fault(keyNode, `check '${name}' has no command`, "give it one string"),
          ];
        }),
      );
    }
    return this.list(node, key).map(([entry, item]) => {
      const hint = entryFault(entry, shape) ?? (shape === "patterns" && this.choiceFault(entry));
      if (hint) this.fault(item, `bad entry '${entry.slice(0, 60)}' in '${key}'`, hint);
      return entry;
    });
  }

  /** Braces are spelled out before matching, so a few of them could stand for millions of patterns. */
  private choiceFault(pattern: string): string | undefined {
    const count = countChoices(pattern);
    if (count === 1 || (this.choices += count) <= LIMITS.policyChoices) return undefined;
    return `let the braces in a policy stand for at most ${LIMITS.policyChoices} patterns`;
  }

  private locks(keyNode: unknown, node: unknown): void {
    if (this.origin !== "organisation") {
      return this.fault(keyNode, "only the organisation's policy can lock keys", "remove 'locked'");
    }
    for (const [name, item] of isEmpty(node) ? [] : this.list(node, "locked")) {
      const keys = LOCK_NAMES.get(name);
      if (keys) this.written.locked.push(...keys);
      else {
        const near = nearest(name, LOCK_NAMES.keys());
        const hint = near ? `did you mean '${near}'?` : "name a key, such as 'scope.deny'";
        this.fault(item, `unknown key '${name}' in 'locked'`, hint);
      }
    }
  }

  private entries(node: unknown, what: string): [name: string, key: unknown, value: unknown][] {
    if (isMap(node)) return node.items.map(({ key, value }) => [`${key}`, key, this.follow(value)]);
    if (!isEmpty(node)) this.fault(node, `${what} must hold keys`, "write lines of 'key: value'");
    return [];
  }

  /** A list's entries. A single value is a list of one. */
  private list(node: unknown, key: string): [entry: string, node: unknown][] {
    return (isSeq(node) ? node.items.map(this.follow) : [node]).flatMap((item) => {
      if (isScalar(item) && !isEmpty(item)) return [[String(item.value).trim(), item]];
      const hint = "write each as one string, in quotes if it holds ': ' or starts with * or !";
      if (item) this.fault(item, `'${key}' must be a list of text`, hint);
      return [];
    });
  }

  private fault(where: unknown, message: string, hint: string): void {
    const offset = typeof where === "number" ? where : (where as Node | null)?.range?.[0] ?? 0;
    const { line } = this.lines.linePos(offset);
    this.problems.push({ message: `${this.source}:${line}: ${message}`, hint });
  }
}

function isEmpty(node: unknown): boolean {
  if (!isScalar(node)) return !node;
  return (node.type === "PLAIN" ? /^(~|null|)$/ : /^\s*$/).test(String(node.value ?? ""));
}

/** How to mend a list's entry, if it is wrong. */
function entryFault(entry: string, shape: Shape): string | undefined {
  const { policyEntryLength, nameWildcards, patternWildcards } = LIMITS;
  if (entry.includes("\n") || entry.length > policyEntryLength) {
    return "write one short entry a line";
  }
  if (/^[“”‘’]|[“”‘’]$/.test(entry)) return "use straight quotes";
  if (shape === "signers" && !allowedSigner(entry)) {
    return "write a name and a public key, as in 'ops@example.com ssh-ed25519 AAAA...'";
  }
  if (shape === "hosts" && /[\s/,]/.test(entry)) return "write one host, such as 'example.com'";
  if (shape !== "patterns") return;
  // Matching takes time that grows with the power of their number.
  const inName = Math.max(...entry.split("/").map(wildcardsIn));
  if (inName > nameWildcards || wildcardsIn(entry) > patternWildcards) {
    return `use at most ${nameWildcards} wildcards in a name, and ${patternWildcards} in a pattern`;
  }
  if (/, /.test(entry)) return 'write a list, as in ["a/**", "b/**"]';
  if (/\\[\w.]|\w\\\*\*/.test(entry)) return "separate folders with '/'";
}

function wildcardsIn(pattern: string): number {
  return pattern.split(/\*+/).length - 1;
}

function suggestKey(name: string, prefix: string): string {
  const below = KEY_NAMES.filter((key) => key.startsWith(prefix));
  const siblings = [...new Set(below.map((key) => key.slice(prefix.length).split(".")[0]!))];
  const home = KEY_NAMES.find((key) => key === name || key.endsWith(`.${name}`));
  if (home) {
    const [section, leaf] = home.split(".");
    return leaf ? `put '${leaf}' under '${section}:'` : `put '${home}' at the top, not indented`;
  }
  const near = nearest(name, prefix ? siblings : [...siblings, "locked"]);
  return near ? `did you mean '${prefix}${near}'?` : `the keys here are ${siblings.join(", ")}`;
}

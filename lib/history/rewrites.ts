import { ifPresent, listFolder } from "../base/files.ts";
import { addTo } from "../base/groups.ts";
import { dirname } from "../base/paths.ts";
import { readRewrites, rewriteLogPath, type RewriteRecord } from "../journal/rewrites.ts";

/** One commit replaced by another, and the session in which that happened. */
export type Step = RewriteRecord & { session: string };

const KEY_LENGTH = 7;

/** Every session's rewrite log, as a graph. A hash is the same in any clone, so none is left out. */
export class Rewrites {
  /** The sessions whose logs name an id that starts this way. Few logs ever need to be parsed. */
  private readonly naming = new Map<number, string[]>();
  private readonly parsed = new Set<string>();
  private readonly steps = { old: new Map<string, Step[]>(), new: new Map<string, Step[]>() };

  constructor() {
    const folder = dirname(rewriteLogPath(""));
    for (const name of listFolder(folder)) {
      if (!name.endsWith(".log")) continue;
      const session = name.slice(0, -".log".length);
      const text = ifPresent(() => Deno.readTextFileSync(`${folder}/${name}`)) ?? "";
      for (const id of text.match(/(?<=\t)[\da-f]{7}/g) ?? []) {
        addTo(this.naming, keyOf(id), session);
      }
    }
  }

  /** The logged commits whose id starts with `prefix`. */
  find(prefix: string): string[] {
    const [first, last] = [
      keyOf(prefix.padEnd(KEY_LENGTH, "0")),
      keyOf(prefix.padEnd(KEY_LENGTH, "f")),
    ];
    for (let key = first; key <= last; key++) this.parse(key);
    const ids = [...this.steps.old.keys(), ...this.steps.new.keys()];
    return [...new Set(ids.filter((id) => id.startsWith(prefix)))];
  }

  /** The rewrites that led to a commit, oldest first. */
  before(commit: string): Step[] {
    const isNamed = this.naming.size > 0 && this.naming.has(keyOf(commit));
    return isNamed ? byTime(this.walk(commit, "new", "old").reverse()) : [];
  }

  /** The rewrites that replaced a commit, and those that replaced its replacements. */
  after(commit: string): Step[] {
    return byTime(this.walk(commit, "old", "new"));
  }

  private walk(start: string, from: "old" | "new", to: "old" | "new"): Step[] {
    const steps: Step[] = [];
    // A set's loop reaches what is added meanwhile, and an amend that is undone cannot make it endless.
    const reached = new Set([start]);
    for (const commit of reached) {
      this.parse(keyOf(commit));
      for (const step of this.steps[from].get(commit) ?? []) {
        steps.push(step);
        reached.add(step[to]);
      }
    }
    return steps;
  }

  private parse(key: number): void {
    for (const session of this.naming.get(key) ?? []) {
      if (this.parsed.has(session)) continue;
      this.parsed.add(session);
      for (const record of readRewrites(session)) {
        const step = { ...record, session };
        if (step.old === step.new) continue;
        addTo(this.steps.old, step.old, step);
        addTo(this.steps.new, step.new, step);
      }
    }
  }
}

function keyOf(id: string): number {
  return parseInt(id.slice(0, KEY_LENGTH), 16);
}

function byTime(steps: Step[]): Step[] {
  return steps.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

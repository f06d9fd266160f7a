import { listFolder } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { readRewrites, rewriteLogPath, type RewriteRecord } from "../journal/rewrites.ts";

/** One commit replaced by another, and the session in which that happened. */
export type Step = RewriteRecord & { session: string };

/** Every session's rewrite log, as a graph. A hash is the same in any clone, so none is left out. */
export class Rewrites {
  private readonly byOld = new Map<string, Step[]>();
  private readonly byNew = new Map<string, Step[]>();

  constructor() {
    for (const name of listFolder(dirname(rewriteLogPath("")))) {
      if (!name.endsWith(".log")) continue;
      const session = name.slice(0, -".log".length);
      for (const record of readRewrites(session)) {
        const step = { ...record, session };
        if (step.old === step.new) continue;
        if (!this.byOld.get(step.old)?.push(step)) this.byOld.set(step.old, [step]);
        if (!this.byNew.get(step.new)?.push(step)) this.byNew.set(step.new, [step]);
      }
    }
  }

  /** The logged commits whose id starts with `prefix`. */
  find(prefix: string): string[] {
    const ids = [...this.byOld.keys(), ...this.byNew.keys()];
    return [...new Set(ids.filter((id) => id.startsWith(prefix)))];
  }

  /** The rewrites that led to a commit, oldest first. */
  before(commit: string): Step[] {
    return this.byNew.has(commit) ? byTime(walk(commit, this.byNew, "old").reverse()) : [];
  }

  /** The rewrites that replaced a commit, and those that replaced its replacements. */
  after(commit: string): Step[] {
    return byTime(walk(commit, this.byOld, "new"));
  }
}

function walk(start: string, edges: Map<string, Step[]>, end: "old" | "new"): Step[] {
  const steps: Step[] = [];
  // A set's loop reaches what is added meanwhile, and an amend that is undone cannot make it endless.
  const reached = new Set([start]);
  for (const commit of reached) {
    for (const step of edges.get(commit) ?? []) {
      steps.push(step);
      reached.add(step[end]);
    }
  }
  return steps;
}

function byTime(steps: Step[]): Step[] {
  return steps.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

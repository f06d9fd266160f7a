import type { LogEntry } from "./log.ts";
import { type Relation, RELATIONS } from "./marks.ts";

/** How much work. */
export interface Amount {
  commits: number;
  added: number;
  removed: number;
}

/** The work of one agent, model or session under one relation. `name` is null when not known. */
export interface Share extends Amount {
  name: string | null;
  relation: Relation;
}

/** What commits can be grouped by. */
export const GROUPS = ["agent", "model", "session"] as const;

/** Commits and lines in all, under each commit's strongest relation, and by each group. */
export type Stats =
  & { total: Amount; relations: Record<Relation | "none", Amount> }
  & Record<`${typeof GROUPS[number]}s`, Share[]>;

/** Adds up commits. One that several sessions share counts in full for each, and once in all. */
export class Tally {
  readonly total: Amount = nothing();
  private readonly relations = Object.fromEntries(
    [...RELATIONS, "none"].map((relation) => [relation, nothing()]),
  ) as Stats["relations"];
  private readonly shares = GROUPS.map(() => new Map<string, Share>());

  add({ sessions, added = 0, removed = 0 }: LogEntry): void {
    const amounts = new Set([this.total, this.relations[sessions[0]?.relation ?? "none"]]);
    for (const mark of sessions) {
      for (const [i, group] of GROUPS.entries()) {
        const [name = null, relation] = [mark[group], mark.relation];
        if (group === "session" && !name) continue;
        const [shares, key] = [this.shares[i]!, `${relation} ${name ?? ""}`];
        if (!shares.has(key)) shares.set(key, { name, relation, ...nothing() });
        amounts.add(shares.get(key)!);
      }
    }
    for (const amount of amounts) {
      amount.commits++;
      amount.added += added;
      amount.removed += removed;
    }
  }

  /** The sums, each group by relation and then by most commits. */
  result(): Stats {
    const rank = (share: Share): number => RELATIONS.indexOf(share.relation);
    const [agents = [], models = [], sessions = []] = this.shares.map((shares) =>
      [...shares.values()].sort((a, b) => rank(a) - rank(b) || b.commits - a.commits)
    );
    return { total: this.total, relations: this.relations, agents, models, sessions };
  }
}

function nothing(): Amount {
  return { commits: 0, added: 0, removed: 0 };
}

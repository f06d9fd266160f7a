import { type Repository, repositoryAt } from "../git/repository.ts";
import { readLines } from "../journal/read.ts";
import { hooksLogPath } from "../journal/warn.ts";

/** A hook that ran out of its time. */
export interface LoggedOverrun {
  time: string;
  hook: string;
  phase: string;
  budget_ms: number;
}

const WEEK = 7 * 24 * 60 * 60 * 1000;

/**
 * The last seven days' overruns in any worktree of a repository, or everywhere, oldest first. They
 * come from `hooks.log`, since a person's commit has no journal.
 */
export function recentOverruns(repository?: Repository): LoggedOverrun[] {
  const found: LoggedOverrun[] = [];
  for (const line of readLines(hooksLogPath())) {
    const [, budget, phase] = /ran out of its (\d+) ms in phase '(.*)'/.exec(line) ?? [];
    const [time = "", hook = "", root] = phase ? line.split("\t") : [];
    if (!phase || !(Date.parse(time) > Date.now() - WEEK)) continue;
    if (repository && (!root || repositoryAt(root)?.commonDir !== repository.commonDir)) continue;
    found.push({ time, hook, phase, budget_ms: Number(budget) });
  }
  return found;
}

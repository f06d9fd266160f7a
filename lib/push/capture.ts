// Keeps a copy of each ref of a push, and journals the attempt.
import { Overrun, withBudget } from "../base/budget.ts";
import { inParallel } from "../base/parallel.ts";
import { someOf } from "../base/text.ts";
import { shallowCommits } from "../git/commits.ts";
import { shortName } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { record } from "../journal/append.ts";
import type { JournalEvent } from "../journal/events.ts";
import { formatRewrite, readRewrites } from "../journal/rewrites.ts";
import { failOpen, logLine, type Reporter, warn } from "../journal/warn.ts";
import { isPartial } from "./bundle.ts";
import { type Captured, captureRef, type Occasion } from "./capture_ref.ts";
import { type Change, type Circumstances, describeChanges } from "./changes.ts";
import { Draft, sweepDrafts } from "./draft.ts";
import { captureSettings, pushBudget } from "./settings.ts";
import type { Survey } from "./survey.ts";

/** Who is capturing, and where. */
export type Capturer = Reporter & Circumstances & { repository: Repository };

/** The work on one push, kept outside its budget so that an overrun can be cleaned up after. */
interface Progress {
  changes: Change[];
  drafts: Set<Draft>;
  captured: Map<Change, Captured>;
  failed: Map<Change, unknown>;
  over: boolean;
}

/** Captures and journals a push within its budget. A failure is only ever a warning. */
export async function capturePush(by: Capturer, survey: Survey): Promise<void> {
  const progress: Progress = {
    changes: [],
    drafts: new Set(),
    captured: new Map(),
    failed: new Map(),
    over: false,
  };
  await failOpen(by, "capture the push", async () => {
    const budget = await pushBudget(by.cwd);
    try {
      await withBudget(budget, "compare", () => captureAll(by, survey, budget, progress));
    } finally {
      progress.over = true;
      for (const draft of progress.drafts) draft.discard();
    }
  });
  const { changes, captured, failed } = progress;
  const refs = [...failed.keys()].map(({ remoteRef }) => shortName(remoteRef));
  const [cause] = failed.values();
  if (failed.size > 0) await failOpen(by, `capture ${someOf(refs)}`, () => Promise.reject(cause));
  for (const { name, omitted } of captured.values()) {
    for (const [part, reason] of Object.entries(omitted)) {
      await warn(by, `capture ${name} has no ${part}: ${reason}`);
    }
  }
  if (!by.session) return;
  const { id } = by.session;
  const events = changes.map((change) => eventOf(by, survey, change, captured.get(change)));
  await failOpen(by, "journal the push", () => record(id, ...events));
}

async function captureAll(
  by: Capturer,
  survey: Survey,
  budget: number,
  progress: Progress,
): Promise<void> {
  const { repository, cwd, session } = by;
  const deadline = performance.now() + budget / 2;
  progress.changes = await describeChanges(survey, by);
  const { enabled, standalone, maxSize } = await captureSettings(cwd);
  const foreign: string[] = [];
  const wanted = progress.changes.filter((change) => {
    if (change.added.size > 0 || (change.remoteId && change.kind !== "update")) return enabled;
    if (survey.graph.has(survey.commits.get(change.localId ?? "") ?? "")) {
      foreign.push(change.remoteRef);
    }
  });
  if (foreign[0]) logLine(by, `not capturing ${someOf(foreign)}: it is all other people's history`);
  if (wanted.length === 0) return;

  const isWhole = !standalone || !(shallowCommits(repository).length > 0 || await isPartial(cwd));
  if (!isWhole) await warn(by, "cannot make a standalone bundle in a shallow or partial clone");
  const occasion: Occasion = {
    repository,
    cwd,
    sessionId: session?.id,
    remote: survey.remote,
    url: survey.url,
    standalone: standalone && isWhole,
    patchBytes: maxSize / 16,
    deadline,
    provenance: session ? rewritesIn(session.id, repository) : "",
  };
  sweepDrafts();
  const capture = async (change: Change, source: Change[] | Captured): Promise<void> => {
    if (progress.over) return;
    let draft: Draft | undefined;
    try {
      progress.drafts.add(draft = new Draft(change.remoteRef, maxSize));
      progress.captured.set(change, await captureRef(draft, change, source, occasion));
    } catch (error) {
      if (error instanceof Overrun) throw error;
      if (!progress.over) progress.failed.set(change, error);
      draft?.discard();
    }
  };
  const pool = wanted.filter(({ isPooled }) => isPooled);
  if (pool[0]) await capture(pool[0], pool);
  const holder = progress.captured.get(pool[0]!);
  // A pool that could not be saved, perhaps for its size, leaves each ref to try for itself.
  progress.failed.clear();
  await inParallel(wanted.filter((change) => !progress.captured.has(change)), (change) => {
    return capture(change, change.isPooled && holder?.pushed ? holder : [change]);
  });
}

function rewritesIn(sessionId: string, { commonDir }: Repository): string {
  let text = "";
  for (const rewrite of readRewrites(sessionId)) {
    if (rewrite.repository === commonDir) text += formatRewrite(rewrite);
  }
  return text;
}

function eventOf(by: Capturer, survey: Survey, change: Change, captured?: Captured): JournalEvent {
  const tagged = [...change.added.values()].filter((c) => c.sessions.includes(by.session!.id));
  return {
    event: "push",
    repository: by.repository.root,
    "vcs.repository.url.full": survey.url,
    remote: survey.remote,
    ref: change.remoteRef,
    kind: change.kind,
    "vcs.ref.head.revision": change.localId,
    "vcs.ref.head.name": /^refs\/heads\/(.+)/.exec(change.localRef)?.[1],
    "vcs.ref.base.revision": change.remoteId,
    commits: tagged.map(({ id }) => id),
    capture: captured?.name,
    "capture.digest": captured?.digest,
  };
}

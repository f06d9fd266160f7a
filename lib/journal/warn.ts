import { Overrun } from "../base/budget.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { appendPrivate } from "../base/files.ts";
import { printable, say } from "../base/print.ts";
import { redact } from "../base/redact.ts";
import { artifactsFolder } from "../session/environment.ts";

import type { JournalEvent } from "./events.ts";

/** Who is doing the work that a warning is about. */
export interface Reporter {
  /** The hook, agent event or command. */
  name: string;
  session?: { id: string };
  repository?: { root: string };
  /** Overruns are logged but not printed. */
  quietOverruns?: boolean;
}

/** The log of warnings: lines of `<time> TAB <hook> TAB <repository> TAB <message>`. */
export function hooksLogPath(): string {
  return `${artifactsFolder()}/hooks.log`;
}

/** Adds a line to `hooks.log`, if that can be written. */
export function logLine({ name, repository }: Reporter, message: string): void {
  const fields = [new Date().toISOString(), name, repository?.root ?? "", redact(message)];
  try {
    appendPrivate(hooksLogPath(), `${fields.map(printable).join("\t")}\n`);
  } catch { /* A log that cannot be written has nowhere to say so. */ }
}

/** Leaves one line on stderr, one in `hooks.log` and one in the session's journal. Never throws. */
export function warn(reporter: Reporter, message: string, hint?: string): Promise<void> {
  return report(reporter, message, hint, { event: "warning", message });
}

/** Runs byline's own work so that its failure is only a warning: "cannot `<action>`: …". */
export async function failOpen<T>(
  reporter: Reporter,
  action: string,
  work: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    const message = `cannot ${action}: ${messageOf(error)}`;
    if (error instanceof Overrun) {
      const { phase, budgetMs: budget_ms, elapsedMs: elapsed_ms } = error;
      const event = {
        event: "overrun",
        hook: reporter.name,
        phase,
        budget_ms,
        elapsed_ms,
      } as const;
      await report(reporter, message, undefined, event);
    } else await warn(reporter, message, error instanceof UserError ? error.hint : undefined);
    return undefined;
  }
}

async function report(
  reporter: Reporter,
  message: string,
  hint: string | undefined,
  event: JournalEvent,
): Promise<void> {
  logLine(reporter, message);
  try {
    if (event.event !== "overrun" || !reporter.quietOverruns) say(message, hint);
    const { session, repository } = reporter;
    if (!session) return;
    // Most hooks that load this file never write to the journal.
    const { record } = await import("./append.ts");
    await record(session.id, { ...event, repository: repository?.root });
  } catch { /* The warning is often that the artifacts cannot be written. */ }
}

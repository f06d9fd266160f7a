import { messageOf, UserError } from "../base/errors.ts";

/** What one check found. */
export interface Check {
  /** What was checked: `git`, `wiring`, `files`… */
  name: string;
  /** `warn` is worth knowing; `fail` means that work goes unrecorded, or could. */
  status: "ok" | "warn" | "fail";
  message: string;
  /** What to do. Every warning and failure has one. */
  fix?: string;
}

/** A check that found nothing wrong. */
export function ok(name: string, message: string): Check {
  return { name, status: "ok", message };
}

/** A check that found something worth knowing, while byline still works. */
export function warning(name: string, message: string, fix: string): Check {
  return { name, status: "warn", message, fix };
}

/** A check that failed. */
export function failure(name: string, message: string, fix: string): Check {
  return { name, status: "fail", message, fix };
}

/** Runs checks so that one that throws is a failure, and the others still run. */
export async function attempt(
  name: string,
  work: () => Check | Check[] | Promise<Check | Check[]>,
): Promise<Check[]> {
  try {
    return [await work()].flat();
  } catch (error) {
    const hint = error instanceof UserError ? error.hint : undefined;
    return [failure(name, messageOf(error), hint ?? "mend that, and run 'byline doctor' again")];
  }
}

import { encode } from "./text.ts";

/** Work ran past its time budget. */
export class Overrun extends Error {
  constructor(readonly phase: string, readonly budgetMs: number, readonly elapsedMs: number) {
    super(`ran out of its ${budgetMs} ms in phase '${phase}'`);
  }
}

interface Budget {
  phase: string;
  ms: number;
  started: number;
  watch(child: Deno.ChildProcess): void;
}

let running: Budget | undefined;

/**
 * Runs `work`, giving up after `ms` and ending the processes that it started. Budgets run one after
 * another, never nested.
 *
 * @throws {Overrun} naming the phase that was under way
 */
export async function withBudget<T>(ms: number, phase: string, work: () => Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const children: Deno.ChildProcess[] = [];
  const { promise: spent, reject } = Promise.withResolvers<never>();
  const budget: Budget = running = {
    phase,
    ms,
    started: performance.now(),
    watch(child): void {
      children.push(child);
      // Only a process can keep the work waiting, and a first timer costs Deno 2 four milliseconds.
      timer ??= setTimeout(() => {
        // Ending a child is not enough: a process of its own may keep its output open.
        reject(overrun(budget));
        children.forEach(stop);
      }, budget.started + ms - performance.now());
    },
  };
  try {
    return await Promise.race([spent, work()]);
  } finally {
    if (timer !== undefined) clearTimeout(timer);
    running = undefined;
  }
}

function overrun({ phase, ms, started }: Budget): Overrun {
  return new Overrun(phase, ms, Math.round(performance.now() - started));
}

/** Names the step that the running budget is now spent on. */
export function enterPhase(phase: string): void {
  checkBudget();
  if (running) running.phase = phase;
}

/**
 * For long loops that start no process.
 *
 * @throws {Overrun} when the running budget is spent
 */
export function checkBudget(): void {
  if (running && performance.now() - running.started >= running.ms) throw overrun(running);
}

/** Starts a process that the running budget, if there is one, ends when it is spent. */
export function spawn(program: string, options: Deno.CommandOptions): Deno.ChildProcess {
  checkBudget();
  const child = new Deno.Command(program, options).spawn();
  running?.watch(child);
  return child;
}

/** Ends a process, unless it has ended by itself. */
export function stop(child: Deno.ChildProcess): void {
  try {
    child.kill();
  } catch { /* Deno throws when the process is gone. */ }
}

/** Gives a process its whole input. It may exit without reading it; then its exit code tells. */
export function feed(child: Deno.ChildProcess, input: string | Uint8Array): void {
  const writer = child.stdin.getWriter();
  const bytes = typeof input === "string" ? encode(input) : input;
  writer.write(bytes).then(() => writer.close()).catch(() => {});
}

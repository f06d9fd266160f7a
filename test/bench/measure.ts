import { compile } from "../../scripts/compile.ts";
import { PROJECT } from "../support/sandbox.ts";

/** One thing to time. `before` runs untimed ahead of every round. */
export interface Contender {
  before?: () => unknown;
  run: () => unknown;
}

/** One line of the benchmark's table. The target is met when `figure` is at most `limit`. */
export interface Row {
  work: string;
  /** The times or sizes behind the figure, for a person to read. */
  measured: string;
  figure?: number;
  limit?: number;
}

/** Times the contenders in turn, round after round, and gives each one's median in milliseconds. */
export async function race<K extends string>(
  contenders: Record<K, Contender>,
  rounds: number,
): Promise<Record<K, number>> {
  const entries = Object.entries<Contender>(contenders);
  const times = entries.map(() => [] as number[]);
  // Round 0 warms the caches and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const [i, [, { before, run }]] of entries.entries()) {
      await before?.();
      const started = performance.now();
      await run();
      if (round > 0) times[i].push(performance.now() - started);
    }
  }
  const median = (list: number[]) => list.sort((a, b) => a - b)[list.length >> 1];
  return Object.fromEntries(entries.map(([name], i) => [name, median(times[i])]));
}

export function ms(time: number) {
  return `${time.toLocaleString("en", { maximumFractionDigits: time < 100 ? 1 : 0 })} ms`;
}

let empty: Promise<string> | undefined;

/** An empty program from the same compiler as byline: the cost of one runtime start. */
export function emptyProgram() {
  return empty ??= (async () => {
    const entry = PROJECT.join("dist/empty-bundle").ensureDirSync().join("main.js");
    await compile(`${entry.writeTextSync("Deno.exit(0);\n")}`, `${PROJECT}/dist/empty`);
    return `${PROJECT}/dist/empty`;
  })();
}

// Programs that a fresh machine may lack.
import $ from "dax";
import type { TestContext } from "vitest";

/** What `get` gives. When it fails the test is skipped with the reason, or, with CI=true, fails. */
export async function need<T>(
  { skip }: Pick<TestContext, "skip">,
  name: string,
  get: () => Promise<T> = () => onPath(name) as Promise<T>,
) {
  try {
    return await get();
  } catch (error) {
    const reason = `cannot get ${name}: ${(error as Error).message}`;
    if (Deno.env.get("CI") === "true") throw new Error(reason);
    return skip(reason);
  }
}

/** The first of these programs that is on PATH. */
export async function onPath(...names: string[]) {
  for (const name of names) {
    const path = await $.which(name);
    if (path) return path;
  }
  throw new Error(`${names.join(", ")}: not on PATH`);
}

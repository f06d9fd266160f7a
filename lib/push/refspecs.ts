import type { Config } from "../git/config_values.ts";
import type { Ref } from "../git/refs.ts";

/** `name` carried from one side of a refspec to the other, if it matches. */
export function translate(name: string, from: string, to: string): string | undefined {
  const [head = "", tail] = from.split("*");
  if (tail === undefined) return name === from ? to : undefined;
  if (!name.startsWith(head) || !name.slice(head.length).endsWith(tail)) return undefined;
  return to.replace("*", () => name.slice(head.length, name.length - tail.length));
}

/** The tracking ref among `refs` for each ref of a remote, by its name there. */
export function trackingRefs(config: Config, remote: string, refs: Ref[]): Map<string, Ref> {
  const known = new Map<string, Ref>();
  for (const { value } of config.all(`remote.${remote}.fetch`)) {
    const [theirs = "", ours] = value.replace(/^\+/, "").split(":");
    for (const ref of ours ? refs : []) {
      const there = !ref.target && translate(ref.name, ours!, theirs);
      if (there) known.set(there, ref);
    }
  }
  return known;
}

/** Where a push to a remote goes. A remote with no name is its own URL. */
export function pushUrl(config: Config, remote: string): string {
  return config.get(`remote.${remote}.pushurl`) ?? config.get(`remote.${remote}.url`) ?? remote;
}

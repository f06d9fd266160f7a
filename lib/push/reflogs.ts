import { gitConfig } from "../git/config.ts";
import { asLines, lookUp } from "../git/objects.ts";
import { listRefs } from "../git/refs.ts";
import { git } from "../git/run.ts";
import { pushUrl, trackingRefs } from "./refspecs.ts";
import type { Push } from "./updates.ts";

/**
 * The pushes made since a time, as the reflogs of the tracking refs show them. They show no tag, no
 * deletion and no push by URL.
 */
export async function pushedSince(sinceMs: number, cwd: string): Promise<Push[]> {
  const [config, all] = await Promise.all([gitConfig(cwd), listRefs(cwd, "refs/remotes/")]);
  const refs = all.filter(({ target }) => !target);
  const moves = await movesByPush(refs.map(({ name }) => name), Math.floor(sinceMs / 1000), cwd);
  const published = refs.flatMap(({ name, id }) =>
    moves.has(name) ? moves.get(name)!.from ?? [] : id
  );
  return config.remotes().map((remote) => {
    const updates = [...trackingRefs(config, remote, refs)].flatMap(([remoteRef, { name }]) => {
      const move = moves.get(name);
      return move ? { localRef: move.to, localId: move.to, remoteRef, remoteId: move.from } : [];
    });
    return { remote, url: pushUrl(config, remote), updates, published };
  }).filter(({ updates }) => updates.length > 0);
}

/** Each ref's value before its first push since a time, and after its last. */
async function movesByPush(
  names: string[],
  since: number,
  cwd: string,
): Promise<Map<string, { from?: string; to: string }>> {
  const moves = new Map<string, { from?: string; to: string }>();
  if (names.length === 0) return moves;
  const args = [
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--date=unix",
    "--format=%H %gD %gs",
    "--stdin",
  ];
  const oldest = new Map<string, string>();
  for (const line of await git(args, { cwd, input: asLines(names) }).lines()) {
    const [, id = "", name = "", time, action] = /^(\w+) (\S+)@\{(\d+)\} (.*)/.exec(line) ?? [];
    const move = moves.get(name);
    if (action === "update by push" && Number(time) >= since) {
      moves.set(name, { to: move?.to ?? id });
      oldest.set(name, id);
    } else if (move && oldest.delete(name)) move.from = id;
  }
  // A clone logs nothing, so a push may be a log's first entry. A date before it gives its old side.
  const before = await lookUp(Array.from(oldest.keys(), (name) => `${name}@{1980-01-01}`), cwd);
  for (const [i, [name, id]] of [...oldest].entries()) {
    if (before[i] !== id) moves.get(name)!.from = before[i];
  }
  return moves;
}

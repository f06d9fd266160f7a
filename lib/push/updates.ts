import { records } from "../base/text.ts";
import { asLines } from "../git/objects.ts";

/** One ref that a push would change. */
export interface RefUpdate {
  /** As git gives it: a full ref name, `HEAD`, any expression such as `HEAD~1`, or `(delete)`. */
  localRef: string;
  /** The object to send, which may be an annotated tag. None for a deletion. */
  localId?: string;
  remoteRef: string;
  /** What the remote has now, which this clone may not hold. None for a new ref. */
  remoteId?: string;
  /** Whether the command lets this update discard commits, where that is known. */
  forced?: boolean;
}

/** One push, as git describes it to `pre-push`. The remote and its URL may hold credentials. */
export interface Push {
  /** The remote's name, or else its URL. */
  remote: string;
  url: string;
  updates: RefUpdate[];
  /** For a push that is over: what the tracking refs held before it. */
  published?: string[];
}

/** The updates on the standard input of `pre-push`. */
export function parseUpdates(input: string): RefUpdate[] {
  const named = (id: string): string | undefined => /^0+$/.test(id) ? undefined : id;
  return records(input).flatMap((line) => {
    // The first field is what the user typed, and may hold spaces: `main@{1 hour ago}`.
    const [, localRef, localId = "", remoteRef = "", remoteId = ""] =
      /^(.+) ([0-9a-f]{40,64}) ([^ ]+) ([0-9a-f]{40,64})$/s.exec(line) ?? [];
    if (!localRef) return [];
    return { localRef, localId: named(localId), remoteRef, remoteId: named(remoteId) };
  });
}

/**
 * The arguments and input that make `git rev-list` walk what a push would publish for the first
 * time: all that no remote-tracking ref of any remote reaches, nor any remote tip that is held here.
 */
export function unpublished(
  updates: RefUpdate[],
  published?: string[],
): { args: string[]; input: string } {
  const known = updates.flatMap(({ remoteId }) => remoteId ?? []).concat(published ?? []);
  return {
    args: ["--ignore-missing", "--stdin", ...published ? [] : ["--not", "--remotes"]],
    input: asLines(
      updates.flatMap(({ localId }) => localId ?? []).concat(known.map((id) => `^${id}`)),
    ),
  };
}

// Writes the commits of a re-tag. No ref moves here, so a failure or a kill changes nothing.
import { UserError } from "../base/errors.ts";

import { decode, fromByteString, hex } from "../base/text.ts";
import { short } from "../git/commits.ts";
import { asLines, readRaw } from "../git/objects.ts";
import { git } from "../git/run.ts";
import { withScratchFolder } from "../session/scratch.ts";
import {
  formatCommit,
  isSigned,
  parseCommit,
  type RawCommit,
  unsigned,
  valuesOf,
} from "./raw_commit.ts";

/**
 * Stores each commit with its parents replaced, and gives the new id of each. Ids are worked out
 * here, so that one process writes them all; only a signature takes processes of its own.
 *
 * @throws {UserError} when a signed commit cannot be signed again exactly as it is
 */
export async function writeCommits(commits: Map<string, RawCommit>): Promise<Map<string, string>> {
  const replacements = new Map<string, string>();
  const pending = new Map<string, string>();
  for (const [old, { headers, message }] of commits) {
    const commit = {
      headers: headers.map((line) => {
        const parent = line.startsWith("parent ") && replacements.get(line.slice("parent ".length));
        return parent ? `parent ${parent}` : line;
      }),
      message,
    };
    if (isSigned(commit)) {
      await flush(pending);
      replacements.set(old, await signAgain(old, unsigned(commit)));
      continue;
    }
    const raw = formatCommit(commit);
    const object = fromByteString(`commit ${raw.length}\0${raw}`);
    const id = hex(
      new Uint8Array(await crypto.subtle.digest(old.length === 40 ? "SHA-1" : "SHA-256", object)),
    );
    replacements.set(old, id);
    pending.set(id, raw);
  }
  await flush(pending);
  return replacements;
}

async function flush(pending: Map<string, string>): Promise<void> {
  if (pending.size === 0) return;
  const files = Object.fromEntries(Array.from(pending, ([id, raw]) => [id, fromByteString(raw)]));
  await withScratchFolder(files, async (folder) => {
    const input = asLines(Array.from(pending.keys(), (id) => `${folder}/${id}`));
    // `--literally`, since a flaw that the old commit had is not ours to mend or to refuse.
    const args = "hash-object -w -t commit --literally --no-filters --stdin-paths".split(" ");
    const written = await git(args, { input }).lines();
    if (written.join() !== [...pending.keys()].join()) {
      throw new Error("git stored the new commits under other ids than expected");
    }
  });
  pending.clear();
}

/** Only `commit-tree` knows how this user signs, and it builds its own headers: so check them. */
async function signAgain(old: string, commit: RawCommit): Promise<string> {
  const env: Record<string, string> = {};
  for (const role of ["author", "committer"]) {
    const ident = decode(fromByteString(valuesOf(commit, role)[0] ?? ""));
    const [, NAME = "", EMAIL = "", date] = /^(.*) <(.*)> (.*)$/s.exec(ident) ?? [];
    for (const [part, value] of Object.entries({ NAME, EMAIL, DATE: `@${date}` })) {
      env[`GIT_${role.toUpperCase()}_${part}`] = value;
    }
  }
  const id = await git([
    ...["-c", `i18n.commitEncoding=${valuesOf(commit, "encoding")[0] ?? "UTF-8"}`],
    ...["commit-tree", "-S", ...valuesOf(commit, "parent").flatMap((parent) => ["-p", parent])],
    ...valuesOf(commit, "tree"),
  ], { env, input: fromByteString(commit.message) }).text();
  const signed = parseCommit((await readRaw([id])).get(id) ?? "");
  if (isSigned(signed) && formatCommit(unsigned(signed)) === formatCommit(commit)) return id;
  throw new UserError(`signing ${short(old)} again would change its other headers`);
}

// Brings the commits of a capture back into the current clone.
import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { dirname } from "../base/paths.ts";
import { plural, someOf } from "../base/text.ts";
import { asLines, lookUp, peel, rawGit } from "../git/objects.ts";
import { listRefs, shortName } from "../git/refs.ts";
import { git } from "../git/run.ts";
import { FILES } from "./format.ts";
import { type Capture, captureFaults, readCapture } from "./stored.ts";

/** What a restore brought back. */
export interface Restored {
  ref: string;
  id: string;
  commits: number;
}

/**
 * Checks a capture, unpacks what was pushed or what the push displaced, and gives it a ref. No
 * existing ref moves, and the work tree is not touched.
 *
 * @throws {UserError} when the capture is damaged, or this clone lacks the history below it
 */
export async function restoreCapture(
  capture: Capture,
  { branch, displaced }: { branch?: string; displaced: boolean },
): Promise<Restored> {
  const { within, old, new: pushed } = capture.metadata;
  const source = within && !displaced ? await holderOf(capture, within) : capture;
  const { name, path, metadata } = source;
  const file = displaced ? FILES.displaced : FILES.bundle;
  const [tip, contents] = displaced ? [old, metadata.displaced] : [pushed, metadata];
  if (!tip || !contents || !metadata.files[file]) throw absence(source, file);
  const faults = await captureFaults(source);
  const damage = faults.filter((fault) => !fault.endsWith(" was added"));
  if (damage.length > 0) {
    throw new UserError(
      `capture '${name}' is damaged: ${someOf(damage)}`,
      "restore from another copy of it",
    );
  }
  const format = await git(["rev-parse", "--show-object-format"]).text();
  if ((format === "sha1") !== (tip.length === 40)) {
    throw new UserError(
      `capture '${name}' is not from a ${format} repository, as this one is`,
      `restore it in a clone of ${metadata.url}`,
    );
  }
  const ref = await chooseRef(capture, tip, branch);

  const held = await lookUp(contents.prerequisites);
  const missing = contents.prerequisites.filter((_, i) => !held[i]);
  if (missing.length > 0) {
    throw new UserError(
      `this clone lacks ${plural(missing.length, "commit")} that the capture builds on: ${
        missing.join(", ")
      }`,
      `fetch from ${metadata.url}, or first restore the capture of an earlier push`,
    );
  }
  await rawGit(["bundle", "unbundle", `${path}/${file}`]).bytes();
  // As after a fetch: a ref is only given to history that is whole.
  const check = ["rev-list", "--objects", "--quiet", "--stdin", "--not", "--all"];
  await git(check, { input: asLines([tip]) }).bytes();

  const id = ref.name.startsWith("refs/heads/") ? (await peel([tip])).get(tip) ?? tip : tip;
  if (!ref.exists) {
    const input = asLines([`create ${ref.name} ${id}`]);
    await git(["update-ref", "-m", `byline: restore ${capture.name}`, "--stdin"], { input })
      .bytes();
  }
  return { ref: ref.name, id, commits: contents.commits };
}

async function holderOf({ name, path }: Capture, within: string): Promise<Capture> {
  const holder = `${dirname(path)}/${within}`;
  if (stat(holder)) return await readCapture(holder);
  throw new UserError(
    `the commits of capture '${name}' are in capture '${within}', which is missing`,
    "put that folder beside it",
  );
}

function absence({ name, metadata }: Capture, file: string): UserError {
  const { omitted, displaced, old } = metadata;
  if (omitted?.[file]) return new UserError(`capture '${name}' has no ${file}: ${omitted[file]}`);
  if (file === FILES.bundle) {
    return new UserError(
      `the push of capture '${name}' sent no new commits`,
      "add --displaced to restore what it destroyed",
    );
  }
  return displaced
    ? new UserError(
      `the clone that pushed never held ${old}, so capture '${name}' does not`,
      "look for that commit in another clone, or on the server",
    )
    : new UserError(`the push of capture '${name}' displaced nothing`, "leave out --displaced");
}

/** The branch asked for; else the pushed name if that is free, or one made from the capture's. */
async function chooseRef(
  { name, metadata }: Capture,
  tip: string,
  branch?: string,
): Promise<{ name: string; exists: boolean }> {
  const [refs, head] = await Promise.all([listRefs(), git(["symbolic-ref", "-q", "HEAD"]).maybe()]);
  const pushed = /^refs\/(heads|tags)\//.test(metadata.remote_ref) ? [metadata.remote_ref] : [];
  const spare = `refs/heads/restored-${name.replace(/[^\w-]+/g, "")}-${tip.slice(0, 7)}`;
  const wanted = branch === undefined ? [...pushed, spare] : [`refs/heads/${branch}`];
  for (const ref of wanted) {
    if (refs.some((other) => other.name === ref && other.id === tip)) {
      return { name: ref, exists: true };
    }
    // A branch that is checked out with no commit yet would get one that its index lacks.
    const taken = ref === head ||
      refs.some((other) =>
        `${other.name}/`.startsWith(`${ref}/`) || ref.startsWith(`${other.name}/`)
      );
    const isValid = !/^(-|HEAD$)/.test(shortName(ref)) &&
      (await git(["check-ref-format", ref]).result()).code === 0;
    if (isValid && !taken) return { name: ref, exists: false };
  }
  throw new UserError(
    `the name '${shortName(wanted.at(-1)!)}' is in use, or is not valid for a branch`,
    "choose another with --branch",
  );
}

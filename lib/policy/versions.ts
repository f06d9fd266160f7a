import { messageOf, UserError } from "../base/errors.ts";
import { makeFolder, readText, remove, replaceFile, stat } from "../base/files.ts";
import { decode } from "../base/text.ts";
import { git, GitError } from "../git/run.ts";
import { policyFolder } from "../session/environment.ts";
import { withScratchFolder } from "../session/scratch.ts";
import {
  historyFolder,
  organisationFile,
  policySigner,
  signersFile,
  type Version,
  versions,
} from "./organisation.ts";
import { sign } from "./signing.ts";

/** Agents run as another user, and must be able to read the policy whatever the owner's umask. */
const READABLE = 0o644;

/** A saved version without its text, and who signed it. */
export interface HistoryEntry extends Omit<Version, "text" | "signature"> {
  signer?: string;
  /** Whether its text is the policy file's now. */
  current: boolean;
}

/** The organisation's saved versions, newest first. */
export async function policyHistory(): Promise<HistoryEntry[]> {
  const saved = versions().reverse();
  const inForce = readText(organisationFile());
  const current = saved.find(({ text }) => text === inForce)?.number;
  const entries: HistoryEntry[] = [];
  for (const { text, signature, ...rest } of saved) {
    const signer = await policySigner(text, signature);
    entries.push({ ...rest, signer, current: rest.number === current });
  }
  return entries;
}

/**
 * What one version changed from the one before it.
 *
 * @throws {UserError} when there is no such version
 */
export function diffOfVersion(number: number | string): Promise<string> {
  const saved = versions();
  const at = saved.findIndex((version) => `${version.number}` === `${number}`);
  if (at < 0) throw new UserError(`no policy version '${number}'`, "see 'byline policy history'");
  return diffTexts(saved[at - 1]?.text ?? "", saved[at]!.text);
}

/** The hunks of a unified diff between two texts; empty when they are the same. */
export function diffTexts(before: string, after: string): Promise<string> {
  return withScratchFolder({ before, after }, async (cwd) => {
    const options = ["--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "-U3"];
    const args = ["diff", ...options, "before", "after"];
    const { code, stdout, stderr } = await git(args, { cwd }).result();
    if (code > 1) throw new GitError(args, code, stderr);
    return /^@@[^]*/m.exec(decode(stdout))?.[0] ?? "";
  });
}

/**
 * Signs a new version's text, if there is a key. Where signers are listed it must be one of theirs.
 *
 * @throws {UserError} when the version would be refused once saved
 */
export async function signVersion(text: string, keyFile?: string): Promise<string | undefined> {
  const isRequired = stat(signersFile()) !== undefined;
  if (!keyFile) {
    if (!isRequired) return undefined;
    throw new UserError(
      "this policy must be signed",
      `pass --key with a key in '${signersFile()}'`,
    );
  }
  const signature = await sign(text, keyFile, "policy");
  if (await policySigner(text, signature)) return signature;
  throw new UserError(
    `the key '${keyFile}' is not listed in '${signersFile()}'`,
    "add a line there with the signer's name and public key",
  );
}

/** Saves a version and puts it in force. A text that was put there by hand is kept first. */
export function saveVersion(fields: Omit<Version, "v" | "number" | "time">): Version {
  const file = organisationFile();
  try {
    for (const folder of [policyFolder(), historyFolder()].filter((path) => !stat(path))) {
      makeFolder(folder, 0o755);
      Deno.chmodSync(folder, 0o755);
    }
    const found = readText(file);
    if (found !== undefined && found !== fields.text && found !== versions().at(-1)?.text) {
      const signature = readText(`${file}.sig`);
      append({ author: "unknown", message: "(written by hand)", text: found, signature });
    }
    // The history comes first: between the next two writes, readers fall back on it.
    const version = append(fields);
    if (fields.signature) replaceFile(`${file}.sig`, fields.signature, READABLE);
    else remove(`${file}.sig`);
    replaceFile(file, fields.text, READABLE);
    return version;
  } catch (error) {
    const hint = "run this as the folder's owner, or set BYLINE_POLICY_DIR";
    throw new UserError(`cannot write to '${policyFolder()}': ${messageOf(error)}`, hint);
  }
}

function append(fields: Omit<Version, "v" | "number" | "time">): Version {
  const number = (versions().at(-1)?.number ?? 0) + 1;
  const version: Version = { v: 1, number, time: new Date().toISOString(), ...fields };
  const path = `${historyFolder()}/${number}.json`;
  // Of two writers that take the same number, one fails.
  const text = `${JSON.stringify(version, null, 2)}\n`;
  Deno.writeTextFileSync(path, text, { createNew: true, mode: READABLE });
  return version;
}

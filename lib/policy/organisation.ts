import { messageOf } from "../base/errors.ts";
import { listFolder, readText, stat } from "../base/files.ts";
import { policyFolder } from "../session/environment.ts";
import { isTooLarge, tooLarge } from "./policy_file.ts";
import { readPolicy } from "./read.ts";
import { signerOf } from "./signing.ts";
import type { Reading } from "./types.ts";

/** One saved version of the organisation's policy. */
export interface Version {
  v: 1;
  number: number;
  time: string;
  author: string;
  message: string;
  text: string;
  signature?: string;
}

/** The organisation's policy file. */
export function organisationFile(): string {
  const [usual, other] = [`${policyFolder()}/policy.yml`, `${policyFolder()}/byline.yml`];
  return !stat(usual) && stat(other) ? other : usual;
}

/** The file that lists who may sign the organisation's policy. With it, a signature is required. */
export function signersFile(): string {
  return `${policyFolder()}/allowed_signers`;
}

/** The folder of saved versions, each `<number>.json`. */
export function historyFolder(): string {
  return `${policyFolder()}/history`;
}

/** Every saved version, oldest first. */
export function versions(): Version[] {
  return listFolder(historyFolder()).filter((name) => /^\d+\.json$/.test(name))
    .map((name): Version => JSON.parse(readText(`${historyFolder()}/${name}`)!))
    .sort((a, b) => a.number - b.number);
}

/** Which of the organisation's signers signed this text, if any did. */
export async function policySigner(text: string, signature?: string): Promise<string | undefined> {
  const signers = readText(signersFile())?.split(/[\r\n]+/);
  return signature && signers ? await signerOf(text, signature, "policy", signers) : undefined;
}

/**
 * Reads the organisation's policy. A copy that has a mistake or fails its signature is a problem,
 * and the last good version stands in, so that an edit loosens nothing.
 */
export async function readOrganisation(): Promise<Reading> {
  let source = policyFolder();
  try {
    source = organisationFile();
    const signature = readText(`${source}.sig`);
    const mustBeSigned = signature !== undefined || stat(signersFile()) !== undefined;
    const read = async (name: string, text: string, signature?: string): Promise<Reading> =>
      !mustBeSigned || await policySigner(text, signature)
        ? await readPolicy(text, name, "organisation")
        : refused(name);
    if (!stat(source) && (!mustBeSigned || versions().length === 0)) return {};
    const current = isTooLarge(source)
      ? { source, problem: tooLarge(source) }
      : await read(source, readText(source) ?? "", signature);
    for (const { text, signature, number } of current.problem ? versions().reverse() : []) {
      const saved = await read(`${source} (version ${number})`, text, signature);
      if (saved.written) return { ...saved, problem: current.problem };
    }
    return current;
  } catch (error) {
    const hint = "make it readable, with ssh-keygen installed if it is signed";
    return { source, problem: { message: `${source}: ${messageOf(error)}`, hint } };
  }
}

function refused(source: string): Reading {
  const message = `${source}: refused, as it has no valid signature from '${signersFile()}'`;
  const hint = "have its owner run 'byline policy set <file> --key <key> --message <why>'";
  return { source, problem: { message, hint } };
}

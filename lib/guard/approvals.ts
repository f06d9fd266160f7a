import { LIMITS } from "../base/limits.ts";
import { decode, encode } from "../base/text.ts";
import { readNotes, updateNotes } from "../git/notes.ts";
import type { Repository } from "../git/repository.ts";
import { optionsFor } from "../policy/git.ts";
import { sign, signerOf } from "../policy/signing.ts";
import type { LoadedPolicy } from "../policy/types.ts";
import type { Finding, Judgement } from "./finding.ts";

/** The notes that hold approvals, one JSON line each, so that `cat_sort_uniq` merges them. */
export const APPROVALS_REF = "refs/notes/approvals";

/** Signs an approval of one commit, and gives the name under which `signers` list its key. */
export async function approve(
  repository: Repository,
  commit: string,
  keyFile: string,
  signers: string[],
): Promise<string | undefined> {
  const signature = await sign(statement(commit), keyFile, "approval");
  const line = `${JSON.stringify({ v: 1, signature })}\n`;
  await updateNotes(APPROVALS_REF, [commit], "Approve a commit", (_, note) => {
    const text = decode(note).replace(/(?<=.)$/, "\n");
    return text.includes(line) ? undefined : encode(text + line);
  }, optionsFor(repository));
  return await signerOf(statement(commit), signature, "approval", signers);
}

/**
 * Sorts out the findings that ask for an approval: those whose commit has one from a signer of the
 * rule's layer go, and the rest still need it. `notes` is the ref or commit to read them from.
 */
export async function settleApprovals(
  repository: Repository,
  policy: LoadedPolicy,
  all: Finding[],
  notes = APPROVALS_REF,
): Promise<Judgement> {
  const needs = all.filter(({ kind }) => kind === "approval");
  const commits = [...new Set(needs.flatMap(({ commit }) => commit ?? []))];
  const stored = commits.length > 0
    ? (await readNotes(notes, commits, optionsFor(repository))).notes
    : undefined;
  const signed = new Map<string, string | undefined>();
  const approved = new Map<string, Judgement["approved"][number]>();
  const needsApproval: Finding[] = [];
  for (const need of needs) {
    const { commit = "", origin } = need;
    const key = `${commit} ${origin}`;
    if (!signed.has(key)) {
      const { signers } = policy.layers.find((layer) => layer.origin === origin)!;
      signed.set(key, await approverOf(commit, stored?.get(commit)?.bytes, signers));
    }
    const signer = signed.get(key);
    if (signer) approved.set(`${commit} ${signer}`, { commit, signer });
    else needsApproval.push(need);
  }
  const findings = all.filter(({ kind }) => kind !== "approval");
  return { findings, needsApproval, approved: [...approved.values()] };
}

function statement(commit: string): string {
  return `byline approval 1\ncommit ${commit}\n`;
}

async function approverOf(
  commit: string,
  note: Uint8Array | undefined,
  signers: string[],
): Promise<string | undefined> {
  if (!note || signers.length === 0) return undefined;
  const signatures = decode(note).split("\n").flatMap(signatureIn);
  // Each one that is tried costs a process.
  for (const signature of signatures.slice(-LIMITS.approvalSignatures)) {
    const signer = await signerOf(statement(commit), signature, "approval", signers);
    if (signer) return signer;
  }
}

function signatureIn(line: string): string[] {
  try {
    const { v, signature } = JSON.parse(line);
    return v === 1 && typeof signature === "string" ? [signature] : [];
  } catch {
    return [];
  }
}

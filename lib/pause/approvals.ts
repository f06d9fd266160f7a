// The spool through which a waiting agent's question reaches a person outside the sandbox.
import { messageOf, UserError } from "../base/errors.ts";
import { listFolder, makeFolder, readText, remove, replaceFile } from "../base/files.ts";
import { redact } from "../base/redact.ts";
import { hex, sha256 } from "../base/text.ts";
import { sign, signerOf, signingKey } from "../policy/signing.ts";
import type { Action, AgentEvent } from "../session/activity.ts";
import { artifactsFolder } from "../session/environment.ts";
import { type Finding, TELL_THE_PERSON } from "./finding.ts";
import type { Verdict } from "./judge.ts";

/** A question that waits for an answer. */
export interface Request {
  v: 1;
  id: string;
  time: string;
  expires: string;
  session?: string;
  agent: string;
  cwd: string;
  /** The command, or what else the tool would do, without secrets. */
  action: string;
  /** Each rule that asks. */
  rules: string[];
  /** Whether an approval counts only with the signature of one of the policy's signers. */
  needsSignature: boolean;
}

interface Answer {
  v: 1;
  approved: boolean;
  /** The SHA-256 of the request as the person saw it. */
  request: string;
  message?: string;
  signature?: string;
}

const POLL_MS = 100;

/** Puts a verdict's questions to a person, and waits. Anything but their approval is a denial. */
export async function askPerson(
  { findings }: Verdict,
  event: AgentEvent,
  session: string | undefined,
  seconds: number,
): Promise<Finding> {
  const asks = findings.filter(({ decision, observed }) => decision === "ask" && !observed);
  const outcome = (decision: "allow" | "deny", why: string): Finding => {
    const next = `do not try it another way; ${TELL_THE_PERSON}`;
    return { ...asks[0]!, decision, problem: `${asks[0]!.problem}, and ${why}`, next };
  };
  // A repository's signers cannot answer for the organisation.
  const { signers = [] } =
    (asks.find(({ layer }) => layer?.origin !== "repository") ?? asks[0]!).layer ?? {};
  const deadline = Date.now() + seconds * 1000;
  const request: Request = {
    v: 1,
    id: hex(crypto.getRandomValues(new Uint8Array(5))),
    time: new Date().toISOString(),
    expires: new Date(deadline).toISOString(),
    session,
    agent: event.agent,
    cwd: event.cwd,
    action: redact(event.actions.map(describe).join("\n")),
    rules: [...new Set(asks.map(({ rule }) => rule))],
    needsSignature: signers.length > 0,
  };
  try {
    const answer = await waitForAnswer(request, deadline);
    if (!answer) return outcome("deny", `nobody answered within ${seconds} s`);
    const said = answer.message ? `: ${answer.message}` : "";
    if (answer.approved !== true) return outcome("deny", `the person refused${said}`);
    const digest = await digestOf(request);
    if (answer.request !== digest) return outcome("deny", "the answer was to another request");
    if (!request.needsSignature) return outcome("allow", `the person approved${said}`);
    const signer = await signerOf(statement(digest), answer.signature ?? "", "approval", signers);
    return signer
      ? outcome("allow", `${signer} approved${said}`)
      : outcome("deny", "the approval was not signed by one of the policy's signers");
  } catch (error) {
    return outcome("deny", `the request failed: ${messageOf(error)}`);
  }
}

/** The requests that still wait, oldest first. */
export function waitingRequests(): Request[] {
  const names = listFolder(spool());
  return names.flatMap((name) => {
    const id = /^([0-9a-f]+)\.json$/.exec(name)?.[1];
    const request = id && !names.includes(`${id}.answer`) ? readRequest(id) : undefined;
    return request && request.id === id && Date.parse(request.expires) > Date.now() ? request : [];
  }).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

/**
 * Answers a waiting request, and gives it.
 *
 * @throws {UserError} when no such request waits, or an approval cannot be signed
 */
export async function answerRequest(
  id: string,
  { approved, message, key }: { approved: boolean; message?: string; key?: string },
): Promise<Request> {
  const request = waitingRequests().find((request) => request.id === id);
  if (!request) {
    const hint = "it may have timed out; see 'byline approvals list'";
    throw new UserError(`no request '${id}' is waiting`, hint);
  }
  const digest = await digestOf(request);
  const signature = approved && request.needsSignature
    ? await sign(statement(digest), await signingKey(key), "approval")
    : undefined;
  const answer: Answer = { v: 1, approved, request: digest, message, signature };
  // The person is often another user than the agent; the folder keeps everyone else out.
  replaceFile(`${spool()}/${id}.answer`, JSON.stringify(answer), 0o644);
  return request;
}

async function waitForAnswer(request: Request, deadline: number): Promise<Answer | undefined> {
  const path = `${spool()}/${request.id}`;
  makeFolder(spool());
  replaceFile(`${path}.json`, JSON.stringify(request));
  try {
    while (Date.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const text = readText(`${path}.answer`);
      if (text !== undefined) return JSON.parse(text);
    }
  } finally {
    remove(`${path}.json`);
    remove(`${path}.answer`);
  }
}

function readRequest(id: string): Request | undefined {
  const text = readText(`${spool()}/${id}.json`);
  try {
    const request = JSON.parse(text ?? "");
    return request.v === 1 && Array.isArray(request.rules) ? request : undefined;
  } catch {
    return undefined;
  }
}

function spool(): string {
  return `${artifactsFolder()}/approvals`;
}

function digestOf(request: Request): Promise<string> {
  return sha256(JSON.stringify(request));
}

/** What is signed. Its words keep it from passing as the approval of a commit. */
function statement(digest: string): string {
  return `byline tool call approval v1\n${digest}\n`;
}

function describe(action: Action): string {
  if (action.kind === "shell") return action.command;
  if (action.kind === "mcp") return `${action.tool} ${JSON.stringify(action.input)}`;
  return [action.kind, ...action.kind === "fetch" ? action.urls : action.paths].join(" ");
}

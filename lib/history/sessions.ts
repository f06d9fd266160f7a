import { journalPath } from "../journal/append.ts";
import { parseRecord, readLines } from "../journal/read.ts";
import { isSessionId } from "../session/id.ts";

/** What a session's journal says of who ran it. */
export interface SessionFacts {
  agent?: string;
  /** The first model that it used. */
  model?: string;
}

/** An agent names itself and its model in its first turn, so a long journal is not read through. */
const HEAD_LINES = 200;

const known = new Map<string, SessionFacts>();

/** A session's agent and model, as far as this machine has its journal. */
export function sessionFacts(id: string): SessionFacts {
  if (!known.has(id)) known.set(id, isSessionId(id) ? readFacts(id) : {});
  return known.get(id)!;
}

function readFacts(id: string): SessionFacts {
  const facts: SessionFacts = {};
  let count = 0;
  for (const line of readLines(journalPath(id))) {
    if (line.includes(facts.agent ? '"model":' : '"agent":')) {
      const record = parseRecord(line);
      facts.agent ??= record?.agent;
      facts.model ??= record?.model;
    }
    if (facts.model || ++count === HEAD_LINES) break;
  }
  return facts;
}

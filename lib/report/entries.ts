import { gapIn } from "../audit/gaps.ts";
import { plural, shellQuote } from "../base/text.ts";
import type { JournalRecord } from "../journal/events.ts";

/** One line of a session's timeline, ready for the page. */
export interface Entry {
  /** Milliseconds since the epoch. */
  time?: number;
  kind:
    | "session"
    | "prompt"
    | "tool"
    | "commit"
    | "link"
    | "push"
    | "denial"
    | "ask"
    | "pass"
    | "finding"
    | "gap"
    | "damage";
  title: string;
  /** A command or an id, shown in a fixed-width font. */
  code?: string;
  note?: string;
  files?: string[];
  /** Commands that bring a push back, each under its label. */
  restore?: Record<string, string>;
}

type Of<K> = Extract<JournalRecord, { event: K }>;

const PUSH_VERBS = {
  create: "Push creating",
  update: "Push to",
  force: "Forced push to",
  delete: "Push deleting",
};

/** What the timeline shows for a record from the folder `artifacts`. */
export function entriesOf(record: JournalRecord, artifacts: string): Entry[] {
  const gap = gapIn(record);
  if (gap) return [{ kind: "gap", title: "Recording gap", note: gap }];
  switch (record.event) {
    case "session.start":
      return [{ kind: "session", title: `${whose(record)} started` }];
    case "session.end":
      return [{ kind: "session", title: `${whose(record)} ended`, note: record.reason }];
    case "prompt":
      return [{ kind: "prompt", title: "Prompt", note: record.summary }];
    case "tool":
      return [{
        kind: "tool",
        title: record.tool,
        code: record.command,
        files: list(record.files),
      }];
    case "commit":
    case "link": {
      const branch = record["vcs.ref.head.name"];
      const what = record.event === "commit" ? "Commit" : "Inferred part in a commit";
      const title = branch ? `${what} on ${branch}` : what;
      return [{ kind: record.event, title, code: record["vcs.ref.head.revision"] }];
    }
    case "push":
      return [push(record, artifacts)];
    case "decision":
      return [decision(record)];
    case "guard":
      return guard(record);
    default:
      return [{ kind: "session", title: record.event }];
  }
}

/** The items of a list field. A journal that was edited may hold anything there. */
export function list<T>(field: T[] | undefined): T[] | undefined {
  return Array.isArray(field) ? field.filter(Boolean) : undefined;
}

/** One session of the launcher's can hold several of an agent's own. */
function whose(record: JournalRecord): string {
  return record["agent.session.id"] ? "Agent session" : "Session";
}

function push(record: Of<"push">, artifacts: string): Entry {
  const { kind, capture } = record;
  const command = `byline restore ${shellQuote(`${artifacts}/pushes/${capture}`)}`;
  const tagged = list(record.commits) ?? [];
  const ids = tagged.slice(0, 5).map((commit) => `${commit}`.slice(0, 12));
  const destroys = kind === "force" || kind === "delete";
  const old = `${record["vcs.ref.base.revision"] ?? ""}`.slice(0, 12);
  return {
    kind: "push",
    title: `${PUSH_VERBS[kind]} ${record.ref}${destroys && old ? `, which was at ${old}` : ""}`,
    code: ids.join(" ") + (tagged.length > ids.length ? " …" : "") || undefined,
    note: tagged.length > 0
      ? `${plural(tagged.length, "commit")} to ${record.remote}`
      : record.remote,
    restore: capture === undefined ? undefined : {
      ...(kind !== "delete" && { "What was pushed": command }),
      ...(destroys && { "What it displaced": `${command} --displaced` }),
    },
  };
}

function decision({ decision, observed, rule, tool, command, reason }: Of<"decision">): Entry {
  const [kind, done, unenforced] = decision === "deny"
    ? ["denial", "Denied", "Would be denied"] as const
    : decision === "ask"
    ? ["ask", "Asked", "Would ask"] as const
    : ["pass", "Allowed", "Allowed"] as const;
  // The reason repeats the pattern that follows a rule's name.
  const title = `${observed ? unenforced : done}${
    rule ? ` by ${`${rule}`.replace(/: .*/s, "")}` : ""
  }`;
  return { kind, title, code: command ?? tool, note: reason };
}

function guard({ findings, trigger, observed }: Of<"guard">): Entry[] {
  const when = trigger === "manual" ? "run by hand" : `at ${trigger}`;
  const entries = (list(findings) ?? []).map(({ kind, path, message }): Entry => ({
    kind: "finding",
    title: `Guard ${when}: ${kind}${observed ? " (observed only)" : ""}`,
    code: path,
    note: message,
  }));
  return entries.length > 0 ? entries : [{ kind: "pass", title: `Guard ${when}: no findings` }];
}

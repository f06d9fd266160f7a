// Made-up journals, for tests, benchmarks and the screenshot. The same arguments give the same bytes.
import { createHash } from "node:crypto";

type Event = Record<string, unknown> & { event: string };

const hash = (text: string, algorithm = "sha256") =>
  createHash(algorithm).update(text).digest("hex");

/** The lines of a chained journal. An event without a `time` comes a second after `start`'s last. */
export function chained(id: string, events: Event[], start = Date.UTC(2026, 11, 1)) {
  let prev = "";
  return events.map((event, i) => {
    const time = new Date(start + i * 1000).toISOString();
    const body = JSON.stringify({ v: 1, seq: i + 1, time, "session.id": id, ...event, prev })
      .slice(0, -1);
    prev = hash(body);
    return `${body},"hash":"${prev}"}\n`;
  });
}

export function writeJournal(artifacts: string, id: string, lines: string[]) {
  Deno.mkdirSync(`${artifacts}/sessions`, { recursive: true });
  Deno.writeTextFileSync(`${artifacts}/sessions/${id}.jsonl`, lines.join(""));
}

const AGENTS = ["claude", "codex", "gemini", "copilot", "opencode"];
const MODELS = ["example-large", "example-fast"];
const REPOSITORIES = ["billing-api", "storefront", "search-index", "infra", "mobile-app"];
const TOPICS = ["retry", "invoice", "webhook", "cache", "export", "token", "refund", "queue"];
const COMMANDS = ["npm test", "npm run lint", "git status --short", "rg -n TODO src", "npm ci"];
const DENIALS = [
  ["agent.deny", "terraform destroy -auto-approve", "the policy denies 'terraform destroy'"],
  ["agent.protected_branches", "git push --force origin main", "'main' is protected"],
  ["agent.files_deny", "cat .env", "the policy denies access to '.env'"],
];
const DAY = 86_400_000;

/** Writes the journals of a month of sessions, each of exactly `length` events (4 or more). */
export function writeExampleFleet(artifacts: string, sessions: number, length?: number) {
  let state = 7;
  const random = () => (state = state * 48271 % 2147483647) / 2147483647;
  /** Earlier items are likelier. */
  const pick = <T>(items: T[]) => items[Math.floor(random() ** 1.7 * items.length)];

  for (let n = 0; n < sessions; n++) {
    let day = Math.floor(random() ** 0.8 * 30);
    if ([4, 5].includes(day % 7) && random() < 0.7) day -= 2;
    let now = Date.UTC(2026, 11, 1, 7) + day * DAY + Math.floor(random() * DAY / 2);
    const id = `${new Date(now).toISOString().slice(0, 19)}Z-${hash(`${n}`).slice(0, 6)}`;
    const [name, topic] = [pick(REPOSITORIES), pick(TOPICS)];
    const context = { repository: `/srv/${name}`, agent: pick(AGENTS), model: pick(MODELS) };
    const head = (i: number) => ({
      "vcs.ref.head.revision": hash(`${n} ${i}`, "sha1"),
      "vcs.ref.head.name": `fix/${topic}`,
    });
    const policy = { "policy.digest": hash(name) };
    const count = length ?? 8 + Math.floor(random() * 30);

    const step = (i: number): Event => {
      if (i === 0) return { event: "session.start", meta: { ticket: `OPS-${1000 + n}` } };
      if (i === count - 1) return { event: "session.end" };
      if (i === count - 3) return { event: "commit", ...head(i) };
      if (i === count - 2 && random() < 0.8) {
        return {
          event: "push",
          remote: "origin",
          ref: `refs/heads/fix/${topic}`,
          kind: random() < 0.15 ? "force" : "create",
          ...head(i - 1),
          commits: [head(i - 1)["vcs.ref.head.revision"]],
        };
      }
      const roll = random();
      if (roll < 0.005) {
        const [rule, command, reason] = pick(DENIALS);
        return { event: "decision", decision: "deny", rule, command, reason, ...policy };
      }
      if (roll < 0.007) {
        const path = ".github/workflows/ci.yml";
        const findings = [{ kind: "scope", path, message: "outside the allowed scope" }];
        return { event: "guard", trigger: "stop", findings, ...policy };
      }
      if (roll < 0.009) return { event: "gap", reason: "a commit was made with hooks off" };
      if (roll < 0.013) return { event: "link", fidelity: "inferred", reason: "files", ...head(i) };
      if (roll < 0.09) return { event: "commit", ...head(i) };
      if (roll < 0.5) return { event: "tool", tool: "Shell", command: pick(COMMANDS) };
      const file = `${pick(["src", "test"])}/${topic}/${pick(TOPICS)}.ts`;
      return { event: "tool", tool: pick(["Edit", "Write"]), files: [file] };
    };
    const events = Array.from({ length: count }, (_, i) => {
      const time = new Date(now).toISOString();
      now += 2000 + Math.floor(random() * 60_000);
      return { ...step(i), time, ...context };
    });
    writeJournal(artifacts, id, chained(id, events));
  }
}

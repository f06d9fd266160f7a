import { expandHome } from "../base/home.ts";
import { dirname } from "../base/paths.ts";
import type { Repository } from "../git/repository.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Layer, LoadedPolicy } from "../policy/types.ts";
import type { Action, AgentEvent } from "../session/activity.ts";
import { isKnown, locate, type SimpleCommand, TooComplex } from "../shell/command.ts";
import { commandsIn } from "../shell/read.ts";
import type { Target } from "../shell/writes.ts";
import { changesBy } from "./changes.ts";
import { judgeConfigEdits } from "./config_edits.ts";
import { type Finding, matchesWildcard, quoted } from "./finding.ts";
import { judgeOwnFiles } from "./own_files.ts";
import { matchesOf, Paths, withMatches } from "./paths.ts";
import { Branches, type BranchUpdate } from "./push.ts";
import { judgeRecorder } from "./recorder.ts";

/** A tool call, judged. */
export interface Verdict {
  /** The strictest first. Those that stop nothing in `observe` mode are marked. */
  findings: (Finding & { observed: boolean })[];
  /** The policy of the folder that the agent is in. */
  policy: LoadedPolicy;
  repository?: Repository;
  /** The programs that its shell commands would run. */
  commands: SimpleCommand[];
}

/** What is judged of an event. */
export type ToolCall = Pick<AgentEvent, "cwd" | "actions" | "input"> & { agent?: string };

/** A repository, or the lack of one, and the policy there. */
interface Place {
  repository?: Repository;
  policy: LoadedPolicy;
}

const OWN_BRANCH =
  "push to a branch of your own, as in `git push origin HEAD:refs/heads/my-change`, and propose it from there";
const STRICTNESS = ["deny", "ask", "observed deny", "observed ask", "allow"];

/** Judges a tool call by byline's own rules and the policy. Only the policy's pin is written. */
export function judge(call: ToolCall, sessionId: string | undefined): Promise<Verdict> {
  return new Judge(call, sessionId).verdict();
}

class Judge {
  private readonly findings: Finding[] = [];
  private readonly paths = new Paths();
  private readonly branches = new Branches();
  private readonly places = new Map<string | undefined, Place>();
  private commands: SimpleCommand[] = [];
  private home!: Place;

  constructor(private call: ToolCall, private sessionId: string | undefined) {}

  async verdict(): Promise<Verdict> {
    const { policy, repository } = this.home = await this.place(this.call.cwd);
    try {
      for (const action of this.call.actions) await this.action(action);
      await this.posts();
    } catch (error) {
      // The stack can run out on a text that thousands of commands have each added to.
      if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
      const fault = error instanceof TooComplex ? error.message : "is nested too deeply";
      const problem = `the command ${fault}, so it cannot be checked`;
      const next = "split it into smaller commands, and write large files with your file tool";
      this.findings.push({ decision: "deny", rule: "limits", problem, next });
    }
    const rank = ({ decision, observed }: Verdict["findings"][number]): number =>
      STRICTNESS.indexOf(observed ? `observed ${decision}` : decision);
    const findings = this.findings
      .map((finding) => {
        const { mode } = finding.layer ?? policy.layers[0];
        return { ...finding, observed: mode === "observe" && finding.decision !== "allow" };
      })
      .sort((a, b) => rank(a) - rank(b));
    return { findings, policy, repository, commands: this.commands };
  }

  private async action(action: Action): Promise<void> {
    const at = (path: string): string => locate(this.call.cwd, expandHome(path));
    if (action.kind === "shell") return await this.shell(action.command, at(action.cwd ?? "."));
    if (action.kind === "read") return await this.files([], action.paths.map(at));
    if (action.kind === "write") {
      const changes = action.paths.map((path) => ({ path: at(path) }));
      this.ownFiles(changes, () => JSON.stringify(this.call.input ?? ""));
      return await this.files(changes, []);
    }
    if (action.kind === "mcp") {
      for (const implied of impliedBy(action)) await this.action(implied);
    } else if (this.home.policy.exists) {
      const { judgeUrls } = await import("./policy_rules.ts");
      this.add(this.home.policy.layers.flatMap((layer) => judgeUrls(layer, action.urls)));
    }
  }

  private async shell(line: string, cwd: string): Promise<void> {
    const { wrappers, layers } = this.home.policy;
    const readFiles = layers.some((layer) => layer["attribution.posts"]);
    const options = { wrappers, readFiles, matches: matchesOf };
    const commands = await commandsIn(line, this.paths.resolve(cwd), options);
    this.commands = this.commands.concat(commands);
    const changes: Target[] = [];
    const reads = new Set<string>();
    let rules: typeof import("./policy_rules.ts") | undefined;
    for (const command of commands) {
      const { cwd } = command.git ?? command;
      const there = isKnown(cwd) ? await this.place(cwd) : this.home;
      const updates = await this.branches.updatesBy(command, there.repository);
      this.add([...judgeRecorder(command), ...judgeDefaultBranch(there.policy, updates)]);
      for (const change of changesBy(command)) changes.push(change);
      if (!there.policy.exists && !this.home.policy.exists) continue;

      rules ??= await import("./policy_rules.ts");
      const layers = [...new Set([...this.home.policy.layers, ...there.policy.layers])];
      for (const layer of layers) this.add(rules.judgeCommand(layer, command, this.paths));
      for (const layer of there.policy.layers) {
        this.add(await rules.judgeBranches(layer, updates, OWN_BRANCH));
      }
      if (layers.some(deniesFiles)) { for (const path of rules.readsBy(command)) reads.add(path); }
    }
    const matched = changes.flatMap((change) =>
      withMatches(change.path).map((path) => ({ ...change, path }))
    );
    this.ownFiles(matched, () => line);
    await this.files(matched, [...reads]);
  }

  /** `edit` gives the text that says how the files change. */
  private ownFiles(changes: Target[], edit: () => string): void {
    if (changes.length === 0) return;
    this.add(judgeOwnFiles(changes, this.paths));
    this.add(judgeConfigEdits(changes, edit, this.paths));
  }

  /** A file is judged under the name it is given and the one it really has, here and where it is. */
  private async files(changes: Target[], reads: string[]): Promise<void> {
    const byPlace = new Map<Place, Set<string>>();
    const named: Target[] = [...changes, ...reads.map((path) => ({ path }))];
    for (const { path, removed } of named) {
      for (const file of [this.paths.entry(path), ...removed ? [] : [this.paths.resolve(path)]]) {
        for (const place of [this.home, await this.place(dirname(file))]) {
          byPlace.set(place, (byPlace.get(place) ?? new Set<string>()).add(file));
        }
      }
    }
    for (const [{ policy, repository }, files] of byPlace) {
      for (const layer of policy.layers.filter(deniesFiles)) {
        const { judgeFiles } = await import("./policy_rules.ts");
        this.add(await judgeFiles(layer, [...files], repository?.root));
      }
    }
  }

  private async posts(): Promise<void> {
    const layers = [...this.places.values()].flatMap(({ policy }) => policy.layers)
      .filter((layer) => layer["attribution.posts"]);
    const layer = layers.find(({ mode }) => mode === "enforce") ?? layers[0];
    const calls = this.call.actions.filter((action) => action.kind === "mcp");
    const commands = this.commands.filter(({ name }) => name === "gh" || name === "curl");
    if (!layer || calls.length + commands.length === 0) return;
    const { judgePosts } = await import("./posts.ts");
    const found = await judgePosts(commands, calls, { ...this.call, sessionId: this.sessionId });
    this.add(found.map((finding) => ({ ...finding, layer })));
  }

  private async place(folder: string): Promise<Place> {
    const repository = this.paths.repository(folder);
    const key = repository?.gitDir;
    if (!this.places.has(key)) {
      this.places.set(key, { repository, policy: await loadPolicy(repository, this.sessionId) });
    }
    return this.places.get(key)!;
  }

  private add(findings: Finding[]): void {
    for (const finding of findings) this.findings.push(finding);
  }
}

function deniesFiles(layer: Layer): boolean {
  return layer["agent.files_deny"].length > 0;
}

function judgeDefaultBranch({ defaultBranch }: LoadedPolicy, updates: BranchUpdate[]): Finding[] {
  // A repository that the same line clones is not there to be asked.
  const names = defaultBranch ? [defaultBranch.name] : ["main", "master"];
  return updates.flatMap(({ branch, kind }) => {
    const name = names.find((name) => matchesWildcard(branch, name));
    if (kind === "update" || name === undefined) return [];
    const harm = kind === "force" ? "a forced push would rewrite" : "this would delete";
    const problem = `${harm} the default branch, ${quoted(name)}`;
    return [{ decision: "deny", rule: "default-branch", problem, next: OWN_BRANCH }];
  });
}

/** The read, write or fetch that an MCP tool's name and input show it to be. */
function impliedBy({ tool, input }: Action & { kind: "mcp" }): Action[] {
  const { url, path, file_path, paths, repo } = Object(input);
  const texts = (value: unknown): string[] => [value].flat().filter((v) => typeof v === "string");
  if (/fetch|navigate|browse|scrape/i.test(tool)) return [{ kind: "fetch", urls: texts(url) }];
  // With `repo`, the path is one in a hosted repository.
  const files = repo ? [] : texts(paths ?? path ?? file_path);
  if (/(write|edit|create|delete)_file/i.test(tool)) return [{ kind: "write", paths: files }];
  return /read_\w*files?/i.test(tool) ? [{ kind: "read", paths: files }] : [];
}

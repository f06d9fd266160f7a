// Which branches a push names, told from its words and the repository's files alone. The commits
// may not exist yet, as in `git commit --amend && git push -f`, so what is forced is what may be.
import { exists } from "../base/files.ts";
import { readConfigFiles } from "../git/config_files.ts";
import type { Config } from "../git/config_values.ts";
import { Arguments, PUSH_SYNTAX } from "../git/options.ts";
import type { Repository } from "../git/repository.ts";
import { isDryRun, refspecsOf, remoteOf, upstreamTarget } from "../push/command_line.ts";
import { type GitCall, type SimpleCommand, UNKNOWN } from "../shell/command.ts";

/** A branch of the remote that a command would change. */
export interface BranchUpdate {
  /** Its name, in which `*` stands for any. */
  branch: string;
  kind: "update" | "force" | "delete";
}

const NEEDS_BRANCH = /^(rebase|checkout|switch|branch|push|send-pack)$/;
const REBASE_SYNTAX = { short: "sXx", long: ["onto", "exec", "strategy", "strategy-option"] };

/** Follows which branch each work tree is on, from one command of a line to the next. */
export class Branches {
  private configs = new Map<Repository | undefined, Config>();
  /** The branch of each work tree that the line has asked about, and the one before. */
  private branches = new Map<string | undefined, [now: string, before: string]>();

  /** The branches that a command changes on a remote. Call it for each command in turn. */
  async updatesBy(
    command: SimpleCommand,
    repository: Repository | undefined,
  ): Promise<BranchUpdate[]> {
    const { git, name, args } = command;
    if (name === "gh" || NEEDS_BRANCH.test(git?.command ?? "")) await this.lookUp(repository);
    if (name === "gh" && /^(pr checkout|co)( |$)/.test(args.join(" "))) {
      this.move(repository, UNKNOWN);
    }
    if (name === "gh" || name === "curl") return apiUpdates(args);
    if (git?.command === "rebase") {
      const [, branch] = new Arguments(git.args, REBASE_SYNTAX).operands;
      if (branch && branch !== "HEAD") this.move(repository, branch);
    }
    if (git?.command === "checkout" || git?.command === "switch") this.follow(git, repository);
    if (git?.command === "branch" && /^(-[mM]|--move)$/.test(git.args[0] ?? "")) {
      const renamed = git.args.length === 2 || git.args[1] === this.current(repository);
      if (renamed) this.move(repository, git.args.at(-1)!);
    }
    if (git?.command !== "push" && git?.command !== "send-pack") return [];
    if (!this.configs.has(repository)) this.configs.set(repository, readConfigFiles(repository));
    const config = this.configs.get(repository)!.with(git.config);
    return pushUpdates(git.args, config, this.current(repository));
  }

  private async lookUp(repository: Repository | undefined): Promise<void> {
    if (this.branches.has(repository?.gitDir)) return;
    const { currentBranch } = await import("../git/commits.ts");
    const branch = repository && await currentBranch(repository).catch(() => undefined);
    this.branches.set(repository?.gitDir, [branch ?? UNKNOWN, UNKNOWN]);
  }

  private current(repository: Repository | undefined): string {
    return this.branches.get(repository?.gitDir)![0];
  }

  private follow({ command, args, cwd }: GitCall, repository: Repository | undefined): void {
    const parsed = new Arguments(args, { short: "bBcC", long: ["orphan", "create"] });
    const [operand, ...paths] = parsed.operands;
    const created = parsed.find("-b", "-B", "-c", "-C", "--orphan", "--create")?.value;
    const restores = command === "checkout" &&
      (paths.length > 0 || args.slice(0, -1).includes("--") || exists(`${cwd}/${operand}`));
    const branch = created ?? (parsed.find("--detach", "-d") ? UNKNOWN : restores ? "" : operand);
    if (branch) this.move(repository, branch);
  }

  private move(repository: Repository | undefined, branch: string): void {
    const [now, before] = this.branches.get(repository?.gitDir)!;
    const next = branch === "-" || branch === "@{-1}" ? before : branch;
    this.branches.set(repository?.gitDir, [next, now]);
  }
}

function pushUpdates(args: string[], config: Config, current: string): BranchUpdate[] {
  const line = new Arguments(args, PUSH_SYNTAX);
  if (isDryRun(line) || line.find("-h", "--help")) return [];
  const specs = refspecsOf(line, remoteOf(line, config, current), config, current);
  const excluded = specs.flatMap((spec) => spec.startsWith("^") ? branchOf(spec.slice(1)) : []);
  const isForced = forcedBy(line);
  return specs.flatMap((spec): BranchUpdate[] => {
    if (spec.startsWith("^")) return [];
    const [source = "", target] = spec.replace(/^\+/, "").split(":");
    const local = source === "HEAD" || source === "@" ? current : branchOf(source);
    const upstream = local === branchOf(source) ? upstreamTarget(config, local) : undefined;
    const named = target === "HEAD" && source ? current : target || upstream || local || "*";
    const branch = branchOf(named);
    if (branch.startsWith("refs/") || excluded.includes(branch)) return [];
    if (!source && target) return [{ branch, kind: "delete" }];
    return [{ branch, kind: spec.startsWith("+") || isForced(branch) ? "force" : "update" }];
  });
}

/** `--force-with-lease=<branch>` forces that branch alone. */
function forcedBy(parsed: Arguments): (branch: string) => boolean {
  let all = false;
  let leased: string[] = [];
  for (const { name, value } of parsed.options) {
    if (name === "-f" || name === "--force") all = true;
    else if (name === "--no-force") all = false;
    else if (name.startsWith("--no-force-w")) leased = [];
    else if (name.startsWith("--force-w")) leased.push(branchOf(value?.split(":")[0] ?? "*"));
  }
  return (branch) =>
    all ||
    leased.some((name) => name === branch || [name, branch].includes("*") || name === "HEAD");
}

function branchOf(ref: string): string {
  return ref === "refs/*" ? "*" : ref.replace(/^(refs\/)?heads\//, "");
}

/** GitHub's API can move or delete a branch with no push at all. */
function apiUpdates(args: string[]): BranchUpdate[] {
  const branch = args.map((arg) => /^\S*\/git\/refs\/heads\/(\S+)$/.exec(arg)?.[1]).find(Boolean);
  if (!branch) return [];
  if (args.some((arg) => /^(-X|--method=|--request=)?DELETE$/i.test(arg))) {
    return [{ branch, kind: "delete" }];
  }
  return args.some((arg) => /force"?\s*[=:]\s*true/.test(arg)) ? [{ branch, kind: "force" }] : [];
}

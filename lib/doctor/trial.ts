// The proof: a real commit and push, in a scratch repository that is wired as this place is.
import { withBudget } from "../base/budget.ts";
import { UserError } from "../base/errors.ts";
import { listFolder, makeFolder, readText, remove } from "../base/files.ts";
import { records, shellQuote } from "../base/text.ts";
import { git, type GitCommand } from "../git/run.ts";
import { lineToAdd } from "../install/blocks.ts";
import { withScratchFolder } from "../session/scratch.ts";
import { attempt, type Check, ok } from "./check.ts";
import type { Route } from "./route.ts";

const SESSION = "byline-doctor";
const BUDGET_MS = 25_000;
const FIX = "mend any failure above; if there is none, install byline again";

/** Whatever would prompt, linger or leave the scratch folder is switched off. */
const CONFIG = `[commit]\ngpgSign = false\n[push]\ngpgSign = false\n[gc]\nauto = 0
[maintenance]\nauto = false\n[core]\nfsmonitor = false\n`;

/** Makes a commit and pushes it. The real session, artifacts and policy are not touched. */
export function checkByTrial(route: Route): Promise<Check[]> {
  const step = (name: string, work: () => Promise<string>): Promise<Check[]> =>
    attempt(name, async () => ok(name, await withBudget(BUDGET_MS, name, work)));
  return withScratchFolder({}, async (folder) => {
    const trial = new Trial(folder);
    const commit = await step("commit", () => trial.setUp(route).then(() => trial.commit()));
    return commit[0]!.status === "ok"
      ? [...commit, ...await step("push", () => trial.push())]
      : commit;
  });
}

class Trial {
  /** Whether the scratch repository has hooks of its own, which must run too. */
  private chains = false;

  constructor(private readonly folder: string) {}

  async setUp({ config, shadowed, through, prefix }: Route): Promise<void> {
    const gitDir = `${this.folder}/work/.git`;
    makeFolder(`${gitDir}/hooks`);
    await this.git("init", "--template=").text();
    await this.git("init", "--template=", "--bare", "../remote.git").text();
    Deno.writeTextFileSync(`${gitDir}/config`, CONFIG, { append: true });

    const isLocal = ({ scope }: { scope: string }): boolean => /^(local|worktree)$/.test(scope);
    const wiring = /^(byline\.prefix$|hook\.byline-)/;
    for (const { key, value } of config.entries.filter((e) => isLocal(e) && wiring.test(e.key))) {
      await this.git("config", key, value).text();
    }
    const ownPath = through === "scripts" || (shadowed && isLocal(shadowed));
    if (ownPath && shadowed) await this.git("config", "core.hooksPath", `${gitDir}/hooks`).text();

    for (const name of ["prepare-commit-msg", "pre-push"]) {
      const call = prefix
        ? lineToAdd(prefix, name)
        : `${shellQuote(Deno.execPath())} hook ${name} "$@"`;
      const script = `#!/bin/sh\necho ${name} >>../ran\n${through === "scripts" ? call : ""}\n`;
      Deno.writeTextFileSync(`${gitDir}/hooks/${name}`, script, { mode: 0o755 });
    }
    // A machine-wide hooks folder runs in place of a repository's.
    this.chains = (ownPath || !shadowed) && canRunScripts(this.folder);
    if (!this.chains) remove(`${gitDir}/hooks`);
  }

  async commit(): Promise<string> {
    await this.run("commit", "--allow-empty", "--no-verify", "--message", "chore: try the hooks");
    const message = await this.git("cat-file", "commit", "HEAD").text();
    if (!message.includes(`: ${SESSION}`)) throw new UserError("a trial commit got no tag", FIX);
    return `a trial commit was tagged${this.ranOnce("prepare-commit-msg")}`;
  }

  async push(): Promise<string> {
    // Git would start a shell to reach a plain path, and an image may have none.
    await this.run("push", "ext::git %s ../remote.git", "HEAD:refs/heads/byline-doctor");
    if (listFolder(`${this.folder}/artifacts/pushes`).length === 0) {
      throw new UserError("a trial push was not captured", FIX);
    }
    return `a trial push was captured${this.ranOnce("pre-push")}`;
  }

  private ranOnce(name: string): string {
    if (!this.chains) return "";
    const runs = records(readText(`${this.folder}/ran`) ?? "").filter((hook) => hook === name);
    if (runs.length === 1) return ", and the repository's hook ran once";
    throw new UserError(`the repository's ${name} hook ran ${runs.length} times`, FIX);
  }

  /** Runs a command that must succeed, with no word from byline. */
  private async run(command: string, ...args: string[]): Promise<void> {
    const { code, stderr } = await this.git(command, "--quiet", ...args).result();
    const lines = records(stderr);
    const complaint = lines.find((line) => line.startsWith("byline: "));
    if (code === 0 && !complaint) return;
    const reason = complaint ?? lines[0] ?? `exit code ${code}`;
    throw new UserError(`a trial ${command} went wrong: ${reason}`, FIX);
  }

  private git(...args: string[]): GitCommand {
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "byline doctor"],
      [`GIT_${role}_EMAIL`, "doctor@byline.invalid"],
    ]);
    const env = {
      ...Object.fromEntries(identity),
      GIT_ALLOW_PROTOCOL: "ext",
      BYLINE_HOOKS: "1",
      BYLINE_SESSION: SESSION,
      BYLINE_ARTIFACTS: `${this.folder}/artifacts`,
      BYLINE_POLICY_DIR: `${this.folder}/no-policy`,
      BYLINE_CAPTURE_ENABLED: "true",
      BYLINE_SHARE_NOTES: "false",
    };
    return git(args, { cwd: `${this.folder}/work`, env });
  }
}

/** There may be no shell, and the folder may be on a `noexec` mount. */
function canRunScripts(folder: string): boolean {
  Deno.writeTextFileSync(`${folder}/probe`, "#!/bin/sh\n", { mode: 0o755 });
  try {
    return new Deno.Command(`${folder}/probe`).outputSync().success;
  } catch {
    return false;
  }
}

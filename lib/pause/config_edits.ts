// Changes to git's config files that do not go through `git config`, whose keys can be read exactly.
import { configFiles, readConfigFile } from "../git/config_files.ts";
import type { Target } from "../shell/writes.ts";
import { type Finding, quoted } from "./finding.ts";
import type { Paths } from "./paths.ts";

const REPOSITORY_CONFIG = /\/\.git\/((modules|worktrees)\/.+\/)?config(\.worktree)?$/;
const OWN_KEY = /\[\s*(hook\W+)?byline\b|(?<![\w/.-])(hook\.byline|byline\.(?!ya?ml)\w)/i;
const HOOKS_KEY = /hookspath|\[\s*hook\b|(?<![\w/.-])hook\.\w/i;

/**
 * What changing these files does to the recorder. An editor or `sed` does not say what a file will
 * hold, so the keys are looked for in `edit`: the command line, or the tool's input.
 */
export function judgeConfigEdits(changes: Target[], edit: () => string, paths: Paths): Finding[] {
  const files = new Set(changes.map(({ path }) => paths.resolve(path)));
  const globals = globalConfigFiles().map((file) => paths.resolve(file));
  return [...files].flatMap((file): Finding[] => {
    const isGlobal = globals.includes(file);
    if (!isGlobal && !REPOSITORY_CONFIG.test(file)) return [];
    // As JSON or for `printf`, a line's end is spelled with a letter.
    const text = edit().replace(/\\[nt]/g, " ");
    const setsHooks = HOOKS_KEY.test(text);
    if (OWN_KEY.test(text) || (isGlobal && (setsHooks || wiresByline(file)))) {
      const problem = `this edit of ${quoted(file)} could change what byline records`;
      const next = "set other keys one by one, as in `git config --global pull.rebase true`";
      return [{ decision: "deny", rule: "recorder.config", problem, next }];
    }
    const problem = "the repository's own hooks settings change";
    return setsHooks
      ? [{ decision: "allow", rule: "recorder.repository-hooks", problem, next: "" }]
      : [];
  });
}

/** Whether byline was installed for this user, so that hiding their config switches it off. */
export function isWiredGlobally(): boolean {
  return globalConfigFiles().some(wiresByline);
}

function wiresByline(file: string): boolean {
  return readConfigFile(file).some(([key]) => key === "byline.prefix");
}

function globalConfigFiles(): string[] {
  return configFiles(undefined).flatMap(([scope, path]) => scope === "global" ? path : []);
}

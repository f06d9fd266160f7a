// Every push loads this file, so what only sharing needs is imported when it is used.
import { enterPhase, withBudget } from "../base/budget.ts";
import { UserError } from "../base/errors.ts";
import { redact } from "../base/redact.ts";
import { sha256 } from "../base/text.ts";
import { callingGit } from "../git/caller.ts";
import { commitOf } from "../git/commits.ts";
import { gitConfig } from "../git/config.ts";
import type { Config } from "../git/config_values.ts";
import { Arguments, PUSH_SYNTAX } from "../git/options.ts";
import type { Repository } from "../git/repository.ts";
import { git, GitError } from "../git/run.ts";
import type { HookCall } from "../hook/call.ts";
import { failOpen } from "../journal/warn.ts";
import { booleanSetting, numberSetting } from "../session/settings.ts";
import { COPIES, LINKS_REF } from "./format.ts";

/** A remote, by its name if it has one, and the address to reach it at. */
export interface Remote {
  name?: string;
  address: string;
}

const ATTEMPTS = 12;

/** Whether pushes from this repository take its links along. */
export function isSharing(): Promise<boolean> {
  return booleanSetting("shareNotes", false);
}

/** How long sharing with one remote may take, in milliseconds. */
export function shareBudget(): Promise<number> {
  return numberSetting("share.budget", 10_000);
}

/** Whether a remote has the refspec for links. It is known by its source, which survives a rename. */
export function fetchesLinks(config: Config, remote: string): boolean {
  return config.all(`remote.${remote}.fetch`).some(({ value }) =>
    value.startsWith(`+${LINKS_REF}*:`)
  );
}

/** Turns sharing on or off: the setting that `pre-push` reads, and a refspec for each remote. */
export async function setSharing(repository: Repository, on: boolean): Promise<string[]> {
  const config = await gitConfig();
  await git(["config", "--local", "byline.shareNotes", `${on}`]).bytes();
  const remotes = config.remotes();
  for (const name of remotes) {
    const key = `remote.${name}.fetch`;
    if (fetchesLinks(config, name)) {
      await git(["config", "--local", "--unset-all", key, `^\\+${LINKS_REF}\\*:`]).bytes();
    }
    if (on) await git(["config", "--local", "--add", key, refspecOf(name)]).bytes();
  }
  if (on) (await import("./store.ts")).markLinked(repository);
  return remotes;
}

/** Sends the links along with a push, if sharing is on. Has its own budget, and never throws. */
export async function shareOnPush(call: HookCall): Promise<void> {
  const [name = "", url = name] = call.args;
  await failOpen(call, "share links", async () => {
    if (!await isSharing()) return;
    // If this push itself sends the notes, moving them on the remote first would make it fail.
    if (call.input.includes(` ${LINKS_REF} `)) return;
    const caller = await callingGit();
    if (caller && new Arguments(caller.args, PUSH_SYNTAX).flag("dry-run", "-n")) return;
    const config = await gitConfig();
    const isNamed = config.remotes().includes(name);
    // Git calls the hook for each of a remote's URLs. With just one, its name brings its settings.
    const byName = isNamed && !config.get(`remote.${name}.pushurl`) &&
      config.all(`remote.${name}.url`).length === 1;
    const remote = { name: byName ? name : undefined, address: byName ? name : url };
    await withBudget(await shareBudget(), "push notes", async () => {
      const refs = [LINKS_REF, await copyOf(remote)];
      const [ours, theirs] = await Promise.all(refs.map((ref) => commitOf(ref)));
      if (ours && ours !== theirs) await pushLinks(remote, { GIT_TERMINAL_PROMPT: "0" });
    });
  });
}

/** Brings a remote's links into its read-only copy, and gives that ref's tip, if it has one. */
export async function fetchLinks(
  remote: Remote,
  env?: Record<string, string>,
): Promise<string | undefined> {
  const args = [
    ["-c", "maintenance.auto=false", "fetch", "--quiet", "--no-tags", "--no-prune", "--refmap="],
    ["--no-write-fetch-head", "--no-recurse-submodules", "--no-filter", "--end-of-options"],
    [remote.address, refspecOf(await labelOf(remote))],
  ];
  await git(args.flat(), { env }).bytes();
  return await commitOf(await copyOf(remote));
}

/**
 * Pushes the links, never by force. When the remote has others, they are merged in and it tries
 * again. Whether to go on is judged by the remote's ref, not by git's wording.
 *
 * @returns false when there are no links to push
 */
export async function pushLinks(remote: Remote, env?: Record<string, string>): Promise<boolean> {
  const args = [
    ["-c", "push.pushOption=", ...remote.name ? ["-c", `remote.${remote.name}.mirror=false`] : []],
    ["push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed"],
    ["--recurse-submodules=no", "--end-of-options", remote.address],
  ].flat();
  let seen: string | undefined;
  for (let attempt = 1, unmoved = 0;; attempt++) {
    enterPhase("push notes");
    const ours = await commitOf(LINKS_REF);
    if (!ours) return false;
    const { code, stderr } = await git([...args, `${ours}:${LINKS_REF}`], { env }).result();
    if (code === 0) {
      await git(["update-ref", await copyOf(remote), ours]).bytes();
      return true;
    }
    enterPhase("fetch notes");
    const theirs = await fetchLinks(remote, env);
    unmoved = theirs === seen ? unmoved + 1 : 0;
    seen = theirs;
    if (attempt === ATTEMPTS || unmoved === 2) {
      const reason = /^ ! .*\((.*)\)$/m.exec(stderr)?.[1] ??
        new GitError(args, code, stderr).message;
      const retry = `run 'byline notes push ${remote.address}' to try again`;
      throw new UserError(`the remote did not take ${LINKS_REF}: ${reason}`, retry);
    }
    enterPhase("merge notes");
    if (theirs) await (await import("./union.ts")).mergeCopy(theirs);
  }
}

/** A refspec that names a missing ref fails the whole fetch; a pattern that matches none does not. */
function refspecOf(label: string): string {
  return `+${LINKS_REF}*:${COPIES}/${label}/byline*`;
}

async function copyOf(remote: Remote): Promise<string> {
  return `${COPIES}/${await labelOf(remote)}/byline`;
}

async function labelOf({ name, address }: Remote): Promise<string> {
  return name ?? `url-${(await sha256(redact(address))).slice(0, 12)}`;
}

// What git is doing to the commit whose message a hook has been given.
import { readText, stat } from "../base/files.ts";
import { expandHome } from "../base/home.ts";
import type { Caller } from "../git/caller.ts";
import type { Config } from "../git/config_values.ts";
import { Arguments, COMMIT_SYNTAX } from "../git/options.ts";
import type { HookCall } from "../hook/call.ts";
import type { Cleanup } from "./edit.ts";

/** The commit in the making. */
export interface PendingCommit {
  /** Git is only replaying someone's commit in a rebase. */
  replay: boolean;
  /** An editor has the message between `prepare-commit-msg` and `commit-msg`. */
  edited: boolean;
  /** No `commit-msg` hook will follow that editor. */
  unchecked: boolean;
  amend: boolean;
  cleanup: Cleanup;
  /** The template that git will compare the message with, to abort if it is untouched. */
  template?: string;
}

/** The characters that `core.commentChar=auto` picks from. */
const AUTO_COMMENT = /^[#;@!$%^&|:](?=$| -{24} >8 -{24}$)/gm;

/** Works out a commit's circumstances from the hook's call, git's command line and its config. */
export function pendingCommit(
  call: HookCall,
  message: string,
  caller: Caller | undefined,
  config: Config,
): PendingCommit {
  const given = new Arguments(caller?.args ?? [], COMMIT_SYNTAX);
  const isCommit = caller?.command === "commit";
  const reused = given.find("-m", "--message", "-F", "--file", "-C", "--reuse-message");
  const fixup = given.find("--fixup")?.value;
  // Git sets GIT_EDITOR to ":" when no editor will run, but so do people who want none to.
  const edited = call.name !== "applypatch-msg" && (Deno.env.get("GIT_EDITOR") !== ":" ||
    (isCommit &&
      (given.flag("edit", "-e") ?? (!reused && /^(amend:|reword:|$)/.test(fixup ?? "")))));

  const configured = config.entries.findLast(({ key }) => /^core\.comment(char|string)$/.test(key));
  const comment = configured?.value.toLowerCase() === "auto"
    ? (edited ? message.match(AUTO_COMMENT)?.at(-1) : undefined)
    : configured?.value ?? "#";
  const mode = given.find("--cleanup")?.value ?? config.get("commit.cleanup") ?? "default";
  const strip = comment !== undefined && call.name !== "applypatch-msg" &&
    (mode === "strip" || (mode === "default" && edited));

  const templated = (isCommit || !caller) && !reused && !fixup &&
    !given.find("-c", "--reedit-message");
  return {
    replay: isReplay(call, caller, given, edited),
    edited,
    unchecked: edited && !!given.find("-n", "--no-verify"),
    amend: isCommit ? given.flag("amend") === true : call.args[2] === "HEAD",
    cleanup: { comment, strip },
    template: templated ? templatePath(given, config) : undefined,
  };
}

/** The commits that the running rebase is folding into `HEAD`. */
export function pendingFixups(gitDir: string): string[] {
  return readText(`${gitDir}/rebase-merge/current-fixups`)?.match(/\b[0-9a-f]{40,64}\b/g) ?? [];
}

function isReplay(
  { name, repository: { gitDir } }: HookCall,
  caller: Caller | undefined,
  given: Arguments,
  edited: boolean,
): boolean {
  if (name === "applypatch-msg") return !!stat(`${gitDir}/rebase-apply/rebasing`);
  if (edited || !stat(`${gitDir}/rebase-merge`) || pendingFixups(gitDir).length > 0) return false;
  if (!caller) return !Deno.env.has("GIT_AUTHOR_DATE");
  // A rebase hands a merge, or a pick that it cannot commit itself, to a child with this file.
  return caller.command === "rebase" || !!given.find("-F")?.value?.endsWith("/MERGE_MSG");
}

function templatePath(given: Arguments, config: Config): string | undefined {
  const option = given.find("-t", "--template")?.value?.replace(/^:\(optional\)/, "");
  if (option) return option.startsWith("/") ? option : (Deno.env.get("GIT_PREFIX") ?? "") + option;
  return expandHome(config.get("commit.template")?.replace(/^:\(optional\)/, "") ?? "") ||
    undefined;
}

// The many ways to write one option, brought to a single name so that a rule meets them all.
import { Arguments, COMMIT_SYNTAX, type OptionSyntax, PUSH_SYNTAX } from "../git/options.ts";

/** A command's arguments, with each option under its long name where one is known. */
export interface Spelled {
  options: { name: string; value?: string }[];
  /** `optional` marks a word that may be only the value of the option before it. */
  operands: { word: string; optional: boolean }[];
}

/**
 * For each command, its short options and what they stand for; `=` marks one that takes a value.
 * A long option is listed alone where it is the start of another, and so is no abbreviation.
 */
const SHORT_FORMS = new Map(Object.entries({
  "git push": "f:force d:delete n:dry-run u:set-upstream o=push-option q:quiet v:verbose",
  "git commit": "n:no-verify a:all m=message F=file C=reuse-message c=reedit-message s:signoff " +
    "S:gpg-sign e:edit i:include o:only p:patch q:quiet :allow-empty",
  "git merge": "m=message s=strategy X=strategy-option S:gpg-sign n:no-stat :ff :no-ff",
  "git pull": "r:rebase f:force s=strategy X=strategy-option :ff",
  "git fetch": "f:force p:prune P:prune-tags t:tags n:no-tags :prune",
  "git rebase": "i:interactive x=exec f:force-rebase s=strategy X=strategy-option r:rebase-merges",
  "git reset": "p:patch q:quiet",
  "git clean": "f:force n:dry-run i:interactive e=exclude q:quiet",
  "git checkout": "f:force p:patch m:merge t:track d:detach b= B=",
  "git switch": "f:discard-changes c=create C=force-create d:detach m:merge t:track :force",
  "git restore": "S:staged W:worktree s=source p:patch",
  "git branch": "d:delete D:delete,force f:force m:move M:move,force c:copy C:copy,force a:all " +
    "r:remotes u=set-upstream-to l:list",
  "git tag": "d:delete f:force a:annotate s:sign m=message F=file l:list",
  "git add": "f:force A:all u:update n:dry-run p:patch",
  "git rm": "f:force n:dry-run",
  "git mv": "f:force n:dry-run",
  "git stash": "u:include-untracked a:all k:keep-index m=message p:patch",
  "git worktree": "f:force d:detach b= B=",
  "git submodule": "f:force",
  "git config": "f=file l:list e:edit :get :unset",
  "git update-ref": "m=",
  "git am": "n:no-verify s:signoff 3:3way",
  "git cherry-pick": "n:no-commit m=mainline s:signoff",
  "git revert": "n:no-commit m=mainline s:signoff",
  "git filter-branch": "f:force",
  rm: "r:recursive R:recursive f:force",
  cp: "r:recursive R:recursive f:force",
  chmod: "R:recursive",
  chown: "R:recursive",
}));

/** Options that, in most programs, take no value. */
const SWITCH = /^(-[sqvyg]|--(silent|quiet|verbose|debug|yes|global|json|force|dry-run|no-.*))$/;

/** Reads the arguments of `program`, which for git is `git <command>`. */
export function spell(program: string, args: string[]): Spelled {
  const forms = formsOf(program);
  if (!program.startsWith("git ") && forms.length === 0) return guess(args);
  const valued = forms.filter(({ takesValue }) => takesValue);
  const syntax: OptionSyntax = { "git push": PUSH_SYNTAX, "git commit": COMMIT_SYNTAX }[program] ??
    { short: valued.map(({ short }) => short).join(""), long: valued.flatMap(({ long }) => long) };
  const parsed = new Arguments(args, syntax);
  const spelled: Spelled = {
    options: parsed.options.flatMap(({ name, value }) => {
      const long = forms.find(({ short }) => name === `-${short}`)?.long;
      return long?.length ? long.map((long) => ({ name: `--${long}`, value })) : { name, value };
    }),
    operands: parsed.operands.map((word) => ({ word, optional: false })),
  };
  if (program === "git push") spellRefspecs(spelled);
  if (program === "git switch" && parsed.options.some(({ name }) => name === "--force")) {
    spelled.options.push({ name: "--discard-changes" });
  }
  return spelled;
}

/** Whether an option as it was written is the one that a rule names. */
export function isOption(program: string, written: string, named: string): boolean {
  if (written === named) return true;
  const forms = formsOf(program);
  const abbreviates = program.startsWith("git ") || forms.length > 0;
  return abbreviates && written.length > 2 && named.startsWith(written) &&
    !forms.some(({ long }) => long.includes(written.slice(2)));
}

function formsOf(program: string): { short: string; takesValue: boolean; long: string[] }[] {
  return (SHORT_FORMS.get(program)?.split(" ") ?? []).map((form) => {
    const [short = "", long] = form.split(/[:=]/);
    return { short, takesValue: form.includes("="), long: long ? long.split(",") : [] };
  });
}

/** `+main` is `--force main`, `:main` is `--delete main`, and `HEAD:main` pushes to `main`. */
function spellRefspecs({ options, operands }: Spelled): void {
  if (options.some(({ name }) => name === "--mirror")) options.push({ name: "--force" });
  for (const operand of operands.slice(1)) {
    if (operand.word.startsWith("+")) options.push({ name: "--force" });
    if (/^\+?:./.test(operand.word)) options.push({ name: "--delete" });
    operand.word = operand.word.replace(/^\+?([^:]*:(?=.))?(refs\/heads\/)?/, "");
  }
}

/** Of another program nothing is known: `-abc` may be one option or three, and may take a value. */
function guess(args: string[]): Spelled {
  const spelled: Spelled = { options: [], operands: [] };
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  for (const [at, word] of args.entries()) {
    if (at === end) continue;
    if (at > end || !/^-./.test(word)) {
      const before = at > end ? "" : args[at - 1] ?? "";
      spelled.operands.push({ word, optional: /^-[^=]+$/.test(before) && !SWITCH.test(before) });
      continue;
    }
    const [name = "", ...value] = word.split("=");
    spelled.options.push({ name, value: value.length > 0 ? value.join("=") : args[at + 1] });
    if (/^-[a-zA-Z]{2,4}$/.test(name)) {
      spelled.options.push(...Array.from(name.slice(1), (letter) => ({ name: `-${letter}` })));
    }
  }
  return spelled;
}

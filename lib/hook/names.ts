/** The hooks in which byline has work of its own. */
export const WORKING_HOOKS = [
  "applypatch-msg",
  "prepare-commit-msg",
  "commit-msg",
  "post-commit",
  "post-rewrite",
  "pre-push",
] as const;

/** The name of a hook in which byline has work of its own. */
export type WorkingHook = typeof WORKING_HOOKS[number];

/**
 * Every hook that `core.hooksPath` would hide. `fsmonitor-watchman` is not among them, since git
 * finds it through `core.fsmonitor`.
 */
export const HOOK_NAMES: readonly string[] = [
  ...WORKING_HOOKS,
  "pre-applypatch",
  "post-applypatch",
  "pre-commit",
  "pre-merge-commit",
  "pre-rebase",
  "post-checkout",
  "post-merge",
  "pre-receive",
  "update",
  "proc-receive",
  "post-receive",
  "post-update",
  "reference-transaction",
  "push-to-checkout",
  "pre-auto-gc",
  "sendemail-validate",
  "p4-changelist",
  "p4-prepare-changelist",
  "p4-post-changelist",
  "p4-pre-submit",
  "post-index-change",
];

/** The exit code by which the executable tells a launcher to stop git. Any other is a fault. */
export const STOP_CODE = 93;

/** The folder under the install prefix for each role that `hooks/launcher.sh` describes. */
export const FOLDERS = { chain: "hooks", beside: "config-hooks", block: "repo-hooks" } as const;

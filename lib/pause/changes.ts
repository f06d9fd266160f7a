import { patchedFiles } from "../adapters/actions.ts";
import { basename } from "../base/paths.ts";
import { Arguments } from "../git/options.ts";
import { locate, type SimpleCommand, UNKNOWN } from "../shell/command.ts";
import { type Target, targetsOf } from "../shell/writes.ts";

/** The option by which a program is told where to write. */
const OUTPUT_OPTION = new Map<string, RegExp>(Object.entries({
  curl: /^(-[a-zA-Z]*o|--output|--output-dir)$/,
  wget: /^(-[a-z]*[OP]|--output-document|--directory-prefix)$/,
  sort: /^(-o|--output)$/,
  unzip: /^-d$/,
}));

/** Every path that a command may change: more than the plain writes that are recorded. */
export function changesBy(command: SimpleCommand): Target[] {
  const cwd = command.git?.cwd ?? command.cwd;
  const more = otherTargets(command).map((target) => ({
    ...target,
    path: locate(cwd, target.path),
  }));
  // `git rm --cached` leaves the file where it is.
  const targets = command.git?.args.includes("--cached")
    ? command.writes.map((path) => ({ path }))
    : [...targetsOf(command), ...more];
  // A setting may name the null device as its file.
  return targets.filter(({ path }) => path !== "/dev/null");
}

function otherTargets({ name, args, git, input }: SimpleCommand): Target[] {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const written = (paths: string[]): Target[] => paths.map((path) => ({ path }));
  const output = OUTPUT_OPTION.get(name);
  if (output) return written(valuesOf(args, output));
  switch (git?.command === "config" ? "git config" : name) {
    case "unlink":
    case "rmdir":
      return operands.map((path) => ({ path, removed: true }));
    case "mkdir":
    case "shred":
    case "gzip":
    case "vi":
    case "vim":
    case "nano":
    case "ed":
      return args.includes("-c") ? [] : written(operands);
    case "chmod":
    case "chown":
    case "chgrp":
    case "chattr":
      return written(operands);
    case "dd":
      return written(args.flatMap((arg) => arg.startsWith("of=") ? arg.slice(3) : []));
    case "rsync":
    case "scp":
      return written(operands.slice(-1).flatMap((to) => [to, `${to}/${basename(operands[0]!)}`]));
    case "tar":
      return /^(-?[a-z]*x|--extract)/.test(args[0] ?? "")
        ? written(valuesOf(args, /^(-C|--directory)$/))
        : [];
    case "find": {
      const roots = args.slice(0, args.findIndex((arg) => /^[-(!]/.test(arg)));
      return args.includes("-delete") ? written(roots.map((root) => `${root}/${UNKNOWN}`)) : [];
    }
    case "git config": {
      const parsed = new Arguments(git!.args, { short: "f", long: ["file"] });
      const changes = parsed.operands.length > 1 || parsed.find("--unset-all", "--remove-section");
      const reads = parsed.operands[0] === "get" || parsed.find("--get-all", "--get-regexp");
      return changes && !reads ? written(valuesOf(git!.args, /^(-f|--file)$/)) : [];
    }
    case "apply_patch":
      return written(patchedFiles(args[0] ?? input?.() ?? ""));
  }
  return [];
}

function valuesOf(args: string[], option: RegExp): string[] {
  return args.flatMap((arg, at) => {
    const [name = "", ...value] = arg.split("=");
    return option.test(name) ? value.join("=") || (args[at + 1] ?? []) : [];
  });
}

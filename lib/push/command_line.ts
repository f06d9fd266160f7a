// What only the command line of `git push` tells.
import type { Config } from "../git/config.ts";
import type { Arguments } from "../git/options.ts";

/** Whether the push will send nothing. */
export function isDryRun(line: Arguments): boolean {
  return line.flag("dry-run", "-n") === true;
}

/** Whether an option forces the refs. `--force-if-includes` alone does not. */
export function forcesAll(line: Arguments): boolean {
  return line.options.some(({ name }) => /^(-f|--force(-w.*)?)$/.test(name));
}

/** Whether anything on the command line or in the remote's config forces some ref. */
export function mayForce(line: Arguments, remote: string, config: Config): boolean {
  const refspecs = config.all(`remote.${remote}.push`).map(({ value }) => value);
  return forcesAll(line) || (line.flag("mirror") ?? config.isOn(`remote.${remote}.mirror`)) ||
    refspecs.concat(line.operands).some((refspec) => refspec.startsWith("+"));
}

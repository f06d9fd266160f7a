// What a command line of `git push` asks for, before any ref is looked at.
import type { Config } from "../git/config_values.ts";
import type { Arguments } from "../git/options.ts";

/** Whether the push will send nothing. */
export function isDryRun(line: Arguments): boolean {
  return line.flag("dry-run", "-n") === true;
}

/** The remote that is pushed to. `branch` is the current one. */
export function remoteOf(line: Arguments, config: Config, branch?: string): string {
  const remotes = config.remotes();
  return line.operands[0] ?? line.find("--repo")?.value ??
    config.get(`branch.${branch}.pushRemote`) ?? config.get("remote.pushDefault") ??
    config.get(`branch.${branch}.remote`) ?? (remotes.length === 1 ? remotes[0]! : "origin");
}

/** Whether every ref is forced to what it is here, or deleted. */
export function isMirror(line: Arguments, remote: string, config: Config): boolean {
  return line.flag("mirror") ?? config.isOn(`remote.${remote}.mirror`);
}

/** The refspecs that are given, or that the options or the config stand for. */
export function refspecsOf(
  line: Arguments,
  remote: string,
  config: Config,
  branch?: string,
): string[] {
  if (isMirror(line, remote, config)) return ["+refs/*:refs/*"];
  const words = line.operands.slice(1);
  const given = words.flatMap((word, i) => {
    if (word === "tag" && i + 1 < words.length) return [];
    const name = words[i - 1] === "tag" ? `refs/tags/${word}` : word;
    return line.flag("delete", "-d") ? `:${name}` : name;
  });
  if (line.flag("all") || line.flag("branches")) given.push("refs/heads/*");
  if (line.flag("tags")) given.push("refs/tags/*");
  if (given.length > 0) return given;
  const configured = config.all(`remote.${remote}.push`).map(({ value }) => value);
  if (configured.length > 0) return configured;
  const mode = config.get("push.default");
  if (mode === "matching") return [":"];
  return branch && mode !== "nothing" ? [`refs/heads/${branch}`] : [];
}

/** The ref that a branch goes to when no target is given, if `push.default` says its upstream. */
export function upstreamTarget(config: Config, branch: string): string | undefined {
  const follows = /^(upstream|tracking)$/.test(config.get("push.default") ?? "");
  return follows ? config.get(`branch.${branch}.merge`) : undefined;
}

/** Whether an option forces the refs. `--force-if-includes` alone does not. */
export function forcesAll(line: Arguments): boolean {
  return line.options.some(({ name }) => /^(-f|--force(-w.*)?)$/.test(name));
}

/** Whether anything on the command line or in the remote's config forces some ref. */
export function mayForce(line: Arguments, remote: string, config: Config): boolean {
  const refspecs = config.all(`remote.${remote}.push`).map(({ value }) => value);
  return forcesAll(line) || isMirror(line, remote, config) ||
    refspecs.concat(line.operands).some((refspec) => refspec.startsWith("+"));
}

// Whether each git on PATH would call byline, here and in this repository's other worktrees.
import { UserError } from "../base/errors.ts";
import { listFolder, readText, stat } from "../base/files.ts";
import { dirname, resolve } from "../base/paths.ts";
import { programsNamed } from "../base/programs.ts";
import { shellQuote } from "../base/text.ts";
import { readConfig } from "../git/config.ts";
import type { ConfigEntry } from "../git/config_values.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { CONFIG_HOOKS_GIT, gitVersion, isAtLeast } from "../git/version.ts";
import { lineToAdd } from "../install/blocks.ts";
import { installations } from "../install/manifest.ts";
import { attempt, type Check, failure, ok, warning } from "./check.ts";
import { findRoute, type Route } from "./route.ts";

const OLDEST_GIT = "2.31";

/**
 * Checks git and its wiring. It changes nothing, and is quick.
 *
 * @throws {UserError} when there is no git, or it cannot read its config
 */
export async function checkWiring(
  repository?: Repository,
): Promise<{ checks: Check[]; route: Route }> {
  const [first, ...others] = programsNamed("git");
  if (!first) throw new UserError("there is no git on PATH", "install git");
  const version = await gitVersion(first);
  if (!isAtLeast(version, OLDEST_GIT)) {
    throw new UserError(`${first} is git ${version}`, `upgrade to git ${OLDEST_GIT} or later`);
  }
  const route = await routeOf(first, version, repository);
  const checks = [ok("git", `${version} at ${first}`)];
  for (const program of others) checks.push(...await checkOtherGit(program, repository));
  checks.push(judge(route));
  for (const worktree of repository ? worktreesWithHooksPath(repository) : []) {
    const check = judge(await routeOf(first, version, worktree));
    checks.push({ ...check, message: `in the worktree ${worktree.root}, ${check.message}` });
  }
  return { checks, route };
}

async function routeOf(program: string, version: string, repository?: Repository): Promise<Route> {
  return findRoute(version, await readConfig({ program, cwd: repository?.root }), repository);
}

/** Each build of git has its own system config. One that is later on `PATH` is seldom run. */
async function checkOtherGit(program: string, repository?: Repository): Promise<Check[]> {
  const checks = await attempt("git", async () => {
    const version = await gitVersion(program);
    const about = `${version} at ${program}`;
    if (!isAtLeast(version, OLDEST_GIT)) {
      return warning("git", `${about} is older than ${OLDEST_GIT}`, "upgrade it or remove it");
    }
    const { through } = await routeOf(program, version, repository);
    const install = `PATH=${shellQuote(dirname(program))}:$PATH byline install`;
    return through
      ? ok("git", about)
      : warning("git", `${about} does not call byline`, `remove it, or run '${install}'`);
  });
  return checks.map((check) => check.status === "fail" ? { ...check, status: "warn" } : check);
}

function worktreesWithHooksPath({ commonDir, gitDir }: Repository): Repository[] {
  return listFolder(`${commonDir}/worktrees`).flatMap((name) => {
    const folder = `${commonDir}/worktrees/${name}`;
    if (folder === gitDir || !/hookspath/i.test(readText(`${folder}/config.worktree`) ?? "")) {
      return [];
    }
    const link = resolve(folder, readText(`${folder}/gitdir`)?.trimEnd() ?? "gone");
    return (stat(link) && repositoryAt(dirname(link))) ?? [];
  });
}

function judge(route: Route): Check {
  const { through, prefix, missing, disabledBy, shadowed } = route;
  if (!through) return unwired(route);
  const absent = `byline is not called in ${missing.join(", ")}`;
  if (disabledBy) {
    return failure("wiring", `${spell(disabledBy)}, so ${absent}`, `run '${unset(disabledBy)}'`);
  }
  if (missing[0] && through === "config hooks") {
    return failure("wiring", `${absent}: git's config has lost the entry`, "install byline again");
  }
  if (missing[0]) {
    const name = missing.includes("prepare-commit-msg") ? "prepare-commit-msg" : missing[0];
    const line = prefix ? lineToAdd(prefix, name) : `byline hook ${name} "$@"`;
    const found = name === "prepare-commit-msg" ? failure : warning;
    return found("wiring", absent, `add this to the ${name} hook, and so on: ${line}`);
  }
  if (through === "scripts") return ok("wiring", `the hooks in ${route.ownFolder} call byline`);
  const beside = shadowed ? `; the hooks in '${shadowed.value}' (${shadowed.scope}) run too` : "";
  if (through === "config hooks") return ok("wiring", `git's config hooks call byline${beside}`);
  const setting = `${spell(route.config.all("core.hooksPath").at(-1)!)}${beside}`;
  return route.holds ? ok("wiring", setting) : warning(
    "wiring",
    `${setting}, but a repository that sets its own would displace it`,
    pinFix(prefix!),
  );
}

function unwired({ config, ownFolder }: Route): Check {
  const installed = installations(config).at(-1);
  const setting = config.all("core.hooksPath").at(-1);
  if (!installed) {
    const fix = "run 'byline install' as root, or 'byline install --scope global'";
    return failure("wiring", "git's config does not name byline", fix);
  }
  const { prefix, scope } = installed;
  const again = `run 'byline install --scope ${scope}'`;
  const canPin = config.all("core.hooksPath").some(({ value }) => value.startsWith(`${prefix}/`));
  if (setting && canPin) {
    const fix = setting.scope === "command"
      ? `take it out of GIT_CONFIG_* or 'git -c', or run '. ${shellQuote(`${prefix}/env.sh`)}'`
      : pinFix(prefix);
    return failure("wiring", `${spell(setting)}, which displaces byline's`, fix);
  }
  if (setting) {
    const flag = scope === "repo" ? `run 'byline install --scope repo --hooks-path'` : again;
    return failure("wiring", `${spell(setting)}, where no hook calls byline`, flag);
  }
  const problem = scope === "repo"
    ? `the hooks in ${ownFolder} do not call byline`
    : `core.hooksPath is not set, and only git ${CONFIG_HOOKS_GIT} or later runs config hooks`;
  return failure("wiring", problem, again);
}

function pinFix(prefix: string): string {
  const script = shellQuote(`${prefix}/env.sh`);
  return `run '. ${script}' in the agent's shell, or use git ${CONFIG_HOOKS_GIT} or later`;
}

function spell({ key, value, scope }: ConfigEntry): string {
  const where = scope === "command" ? "the environment" : `the ${scope} config`;
  return `${key.replace("hookspath", "hooksPath")} is '${value}' in ${where}`;
}

function unset({ key, scope }: ConfigEntry): string {
  return `git config --${scope} --unset ${key}`;
}

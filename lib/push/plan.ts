import { gitConfig } from "../git/config.ts";
import type { Config } from "../git/config_values.ts";
import { lookUp } from "../git/objects.ts";
import { Arguments, PUSH_SYNTAX } from "../git/options.ts";
import { listRefs, type Ref } from "../git/refs.ts";
import {
  forcesAll,
  isDryRun,
  isMirror,
  refspecsOf,
  remoteOf,
  upstreamTarget,
} from "./command_line.ts";
import { pushUrl, trackingRefs, translate } from "./refspecs.ts";
import type { Push } from "./updates.ts";

/** The push that a command line asks for. */
export interface PushPlan extends Push {
  dryRun: boolean;
}

/** What is known here of both ends of a push. */
interface Ends {
  config: Config;
  remote: string;
  local: Map<string, Ref>;
  /** The remote's refs, as its tracking refs last saw them. */
  known: Map<string, Ref>;
  /** The current branch, without `refs/heads/`. */
  branch?: string;
}

/** One refspec with no pattern left in it. An empty source deletes. */
interface Pair {
  source: string;
  target?: string;
  forced: boolean;
}

/**
 * What `git push <args>` would send from `cwd`, with no network: tracking refs stand in for the
 * remote. A ref that git would not find, or that is up to date, is left out; `--follow-tags` is not
 * followed.
 */
export async function planPush(args: string[], cwd?: string): Promise<PushPlan> {
  const line = new Arguments(args, PUSH_SYNTAX);
  const [config, refs] = await Promise.all([gitConfig(cwd), listRefs(cwd)]);
  const branch = refs.find((ref) => ref.current)?.name.slice("refs/heads/".length);
  const remote = remoteOf(line, config, branch);
  const local = new Map(refs.map((ref) => [ref.name, ref]));
  // A push by URL goes to the same place as the remote that has this URL.
  const twin = config.remotes().find((name) => pushUrl(config, name) === remote);
  const known = trackingRefs(config, twin ?? remote, refs);
  const ends: Ends = { config, remote, local, known, branch };

  const prune = isMirror(line, remote, config) || !!line.flag("prune");
  const pairs = refspecsOf(line, remote, config, branch)
    .flatMap((refspec) => expand(refspec, prune, ends));
  const sources = pairs.map(({ source }) => source && (fullName(source, local) ?? source));
  const expressions = sources.filter((name) => name && !local.has(name) && !name.includes("\n"));
  const ids = new Map((await lookUp(expressions, cwd)).map((id, i) => [expressions[i], id]));

  const updates = pairs.flatMap(({ target, forced }, i) => {
    const source = sources[i]!;
    const remoteRef = destination(source, target, ends);
    const localId = local.get(source)?.id ?? ids.get(source);
    const remoteId = known.get(remoteRef ?? "")?.id;
    if (!remoteRef || (source && (!localId || localId === remoteId))) return [];
    const localRef = source || "(delete)";
    return { localRef, localId, remoteRef, remoteId, forced: forced || forcesAll(line) };
  });
  return { remote, url: pushUrl(config, remote), updates, dryRun: isDryRun(line) };
}

function expand(refspec: string, prune: boolean, { local, known }: Ends): Pair[] {
  const forced = refspec.startsWith("+");
  const [, source = "", target] = /^\+?(.*?)(?::([^:]*))?$/s.exec(refspec)!;
  if (!source && !target) {
    return [...known.keys()].filter((name) => name.startsWith("refs/heads/") && local.has(name))
      .map((name) => ({ source: name, target: name, forced }));
  }
  if (!source.includes("*")) return [{ source: source === "@" ? "HEAD" : source, target, forced }];
  const sent = [...local.keys()].flatMap((name) => {
    const there = translate(name, source, target ?? source);
    return there ? { source: name, target: there, forced } : [];
  });
  const pruned = [...prune ? known.keys() : []].filter((name) => {
    const here = translate(name, target ?? source, source);
    return here && !local.has(here);
  });
  return sent.concat(pruned.map((name) => ({ source: "", target: name, forced })));
}

function destination(source: string, target: string | undefined, ends: Ends): string | undefined {
  const { config, remote, known, branch } = ends;
  if (target?.startsWith("refs/")) return target;
  if (target) {
    const kind = source.startsWith("refs/tags/") ? "tags" : "heads";
    return fullName(target, known) ??
      `refs/${/^(heads|tags)\//.test(target) ? "" : `${kind}/`}${target}`;
  }
  if (source === "HEAD") return branch && `refs/heads/${branch}`;
  for (const { value } of config.all(`remote.${remote}.push`)) {
    const [ours = "", theirs = ours] = value.replace(/^\+/, "").split(":");
    const there = translate(source, ours, theirs);
    if (there) return there;
  }
  const upstream = upstreamTarget(config, source.replace("refs/heads/", ""));
  return upstream || (source.startsWith("refs/") ? source : undefined);
}

/** The ref that a short name stands for, by git's order of preference. */
function fullName(name: string, refs: Map<string, unknown>): string | undefined {
  return ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"]
    .map((prefix) => prefix + name).find((full) => refs.has(full));
}

// Commits that must keep their ids because something outside the branches refers to them.
import { listFolder, readText, stat } from "../base/files.ts";
import { dirname, inside, resolve } from "../base/paths.ts";
import { shallowCommits, short } from "../git/commits.ts";
import { gitConfig } from "../git/config.ts";
import { lookUp, peel, rawGit } from "../git/objects.ts";
import { type Ref, shortName } from "../git/refs.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";
import { git } from "../git/run.ts";

/** A commit that must keep its id, as its ancestors then must, and why. */
export type Pin = [id: string, reason: string];

/** The commits that a tag, a shallow boundary, unfinished work or a superproject holds in place. */
export async function readPins(repository: Repository, refs: Ref[]): Promise<Pin[]> {
  const pins = await Promise.all([tagged(refs), inUse(repository), recorded(repository)]);
  return pins.flat().concat(
    shallowCommits(repository).map((
      id,
    ): Pin => [id, `the shallow clone is cut off at ${short(id)}`]),
  );
}

/** The tips of the last fetch. One by URL leaves no remote-tracking ref to say whose they are. */
export function fetchedPins({ gitDir }: Repository): Pin[] {
  const lines = readText(`${gitDir}/FETCH_HEAD`) ?? "";
  return Array.from(
    lines.matchAll(/^([0-9a-f]+)\t.*(?<![ \t]\.)$/gm),
    ([, id]) => [id!, `${short(id!)} was fetched from another repository`],
  );
}

async function tagged(refs: Ref[]): Promise<Pin[]> {
  const tags = refs.filter(({ name }) => name.startsWith("refs/tags/"));
  const commits = await peel(tags.map(({ id }) => id));
  return tags.flatMap(({ id, name }): Pin[] => {
    const commit = commits.get(id);
    return commit ? [[commit, `tag '${shortName(name)}' would stay on the old history`]] : [];
  });
}

/** Each operation's mark in a worktree's git folder, and the files in which it names commits. */
const OPERATIONS: [name: string, mark: string, files: string[]][] = [
  ["rebase", "rebase-merge", ["/head-name", "/orig-head", "/update-refs"]],
  ["rebase or am", "rebase-apply", ["/head-name", "/orig-head"]],
  ["merge", "MERGE_HEAD", [""]],
  ["bisect", "BISECT_START", [""]],
  ["cherry-pick or revert", "sequencer", []],
];

async function inUse({ commonDir }: Repository): Promise<Pin[]> {
  const linked = listFolder(`${commonDir}/worktrees`).map((name) => `worktrees/${name}`);
  const named = ["", ...linked].flatMap((worktree) =>
    OPERATIONS.flatMap(([operation, mark, files]) => {
      const path = `${commonDir}/${worktree}/${mark}`;
      if (!stat(path)) return [];
      const lines = files.flatMap((file) => readText(path + file)?.match(/.+/g) ?? []);
      const reason = `a ${operation} is under way${worktree && ` in ${worktree}`}`;
      return [`${worktree || "main-worktree"}/HEAD`, ...lines].map((name) => ({ name, reason }));
    })
  );
  const ids = await lookUp(named.map(({ name }) => name));
  return named.flatMap(({ reason }, i): Pin[] => ids[i] ? [[ids[i], reason]] : []);
}

async function recorded({ root, commonDir }: Repository): Promise<Pin[]> {
  // From a linked worktree of a submodule, only this setting leads to the superproject.
  const worktree = (await gitConfig()).get("core.worktree");
  const top = worktree ? resolve(commonDir, worktree) : root;
  const outer = repositoryAt(dirname(top));
  const path = outer && outer.commonDir !== commonDir && inside(outer.root, top);
  if (!path) return [];

  const options = { cwd: outer.root, env: { GIT_LITERAL_PATHSPECS: "1" } };
  const staged = await git(["ls-files", "--stage", "--", path], options).text();
  if (!/^160000 /m.test(staged) && !inside(outer.commonDir, commonDir)) return [];
  const input = await rawGit(["rev-list", "--all", "--full-history", "--", path], options).bytes();
  const diff = [
    "diff-tree",
    "--stdin",
    "--root",
    "-m",
    "-r",
    "--ignore-submodules=none",
    "--",
    path,
  ];
  const changes = await rawGit(diff, { ...options, input }).text();
  const links = `${staged}\n${changes}`.matchAll(/^(?::\d+ 160000 \w+|160000) (\w+)/gm);
  return Array.from(links, ([, id]) => [id!, `the superproject records ${short(id!)}`]);
}

import { rawGit } from "../git/objects.ts";
import { sessionsIn } from "../trailer/tag.ts";

/** What a push needs to know of a commit. */
export interface Commit {
  id: string;
  /** As git walks them: none at the boundary of a shallow clone. */
  parents: string[];
  /** `Name <email>`. */
  committer: string;
  /** The earlier of its author and committer dates, in seconds. */
  earliest: number;
  /** Its subject, fit for a file name. */
  slug: string;
  sessions: string[];
  /** Smaller for a parent than for its children. */
  rank: number;
}

/** Commits by id, parents first. */
export type Graph = Map<string, Commit>;

/** What tells `git rev-list` which commits to give. */
export interface Walk {
  args: string[];
  input?: string;
}

const FORMAT = "--format=%P%n%cn <%ce>%n%at %ct %<(52,trunc)%f%x00%B%x00";

/** The commits that `git rev-list <args>` gives. Messages are not kept, so a long history fits. */
export async function readGraph(
  { args, input }: Walk,
  cwd?: string,
): Promise<Graph> {
  const command = ["rev-list", "--date-order", "--reverse", "--encoding=UTF-8", FORMAT, ...args];
  const graph: Graph = new Map();
  const decoder = new TextDecoder();
  let field = "";
  let header: string | undefined;
  for await (const chunk of rawGit(command, { cwd, input }).stream({ reuse: true })) {
    // Each field is decoded by itself: a slice of a larger string would keep all of that alive.
    let at = 0;
    for (let end; (end = chunk.indexOf(0, at)) >= 0; at = end + 1) {
      field += decoder.decode(chunk.subarray(at, end));
      if (header === undefined) header = field;
      else {
        const commit = parse(header, field, graph.size);
        graph.set(commit.id, commit);
        header = undefined;
      }
      field = "";
    }
    if (at < chunk.length) field += decoder.decode(chunk.subarray(at), { stream: true });
  }
  return graph;
}

function parse(header: string, message: string, rank: number): Commit {
  const [first = "", parents = "", committer = "", rest = ""] = header.trimStart().split("\n");
  const [authored, committed, slug = ""] = rest.split(" ", 3);
  return {
    id: first.slice("commit ".length),
    parents: parents ? parents.split(" ") : [],
    committer,
    earliest: Math.min(Number(authored), Number(committed)),
    slug,
    sessions: /agent-session/i.test(message) ? sessionsIn(message) : [],
    rank,
  };
}

/** The commits of `graph` that `tips` reach, parents first. The walk does not enter `seen`. */
export function ancestors(
  graph: Graph,
  tips: Iterable<string | undefined>,
  seen?: { has(id: string): boolean },
): Graph {
  const found = new Set<Commit>();
  const visit = (id: string | undefined): void => {
    const commit = id && !seen?.has(id) && graph.get(id);
    if (commit) found.add(commit);
  };
  for (const tip of tips) visit(tip);
  for (const commit of found) commit.parents.forEach(visit);
  return inOrder([...found]);
}

/** The commits of several parts of one graph, parents first. */
export function union(graphs: Graph[]): Graph {
  return inOrder([...new Set(graphs)].flatMap((graph) => [...graph.values()]));
}

function inOrder(commits: Commit[]): Graph {
  return new Map(commits.sort((a, b) => a.rank - b.rank).map((commit) => [commit.id, commit]));
}

/** The commits that `isStart` picks and all that descend from them, parents first. */
export function descendants(graph: Graph, isStart: (commit: Commit) => boolean): Graph {
  const found: Graph = new Map();
  for (const commit of graph.values()) {
    if (isStart(commit) || commit.parents.some((id) => found.has(id))) found.set(commit.id, commit);
  }
  return found;
}

/** The parents that lie outside a graph. */
export function boundary(graph: Graph): string[] {
  const parents = [...graph.values()].flatMap((commit) => commit.parents);
  return [...new Set(parents.filter((id) => !graph.has(id)))];
}

import { git } from "./run.ts";

/** One ref of this clone. */
export interface Ref {
  name: string;
  id: string;
  /** The ref that a symbolic ref points to. */
  target?: string;
  /** Whether this worktree has it checked out. */
  current: boolean;
}

/** Every ref, or those under `prefixes`. */
export async function listRefs(cwd?: string, ...prefixes: string[]): Promise<Ref[]> {
  const format = "--format=%(objectname) %(refname) %(symref) %(HEAD)";
  return (await git(["for-each-ref", format, ...prefixes], { cwd }).lines()).map((line) => {
    const [id = "", name = "", target, head] = line.split(" ");
    return { name, id, target: target || undefined, current: head === "*" };
  });
}

/** A ref as people write it: `main`, `origin/main` or `v1.0`. */
export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes|tags)\//, "");
}

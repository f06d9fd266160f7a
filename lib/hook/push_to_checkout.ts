import { messageOf } from "../base/errors.ts";
import { say } from "../base/print.ts";
import { git } from "../git/run.ts";

/**
 * Does what `receive.denyCurrentBranch=updateInstead` does when there is no `push-to-checkout`
 * hook, and says whether the work tree is now at `commit`. Git skips it whenever the hook exists.
 */
export async function updateWorkTree(commit: string): Promise<boolean> {
  try {
    // Git starts the hook in the git folder, and names the work tree in the environment.
    const inTree = (...args: string[]): ReturnType<typeof git> =>
      git(["-C", Deno.env.get("GIT_WORK_TREE") ?? ".", ...args], { input: "" });
    await inTree("update-index", "-q", "--ignore-submodules", "--refresh").text();
    const head = await inTree("rev-parse", "-q", "--verify", "HEAD").maybe() ??
      await inTree("hash-object", "-t", "tree", "--stdin").text();
    for (const diff of [["diff-files"], ["diff-index", "--cached", head]]) {
      if (await inTree(...diff, "--quiet", "--ignore-submodules", "--").maybe() === undefined) {
        throw new Error("it has uncommitted changes");
      }
    }
    await inTree("read-tree", "-u", "-m", commit).text();
    return true;
  } catch (error) {
    say(`cannot update the work tree: ${messageOf(error)}`);
    return false;
  }
}

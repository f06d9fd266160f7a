import { inside } from "../base/paths.ts";
import { realPath } from "../base/real_path.ts";
import { repositoryAt } from "../git/repository.ts";
import { recentFindingKinds } from "../guard/tasks.ts";
import { isTrusted } from "../policy/trust.ts";

/**
 * What an agent is handed when its session starts in `cwd`: the approved memories, those about that
 * folder first, and only from a repository that the operator trusts.
 */
export async function recallForAgent(cwd: string, sessionId?: string): Promise<string | undefined> {
  const repository = repositoryAt(cwd);
  if (!repository || !await isTrusted(repository)) return undefined;
  const { approvedMemories, concerns } = await import("./list.ts");
  const { quoteForAgent } = await import("./quote.ts");
  const { memories } = await approvedMemories(repository, sessionId);
  const here = inside(repository.root, realPath(cwd));
  memories.sort((a, b) => Number(concerns(b, here)) - Number(concerns(a, here)));
  return quoteForAgent(memories, recentFindingKinds(repository));
}

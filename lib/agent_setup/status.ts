import type { Adapter, Scope } from "../adapters/adapter.ts";
import { ADAPTERS } from "../adapters/all.ts";
import { messageOf } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { onPath } from "../base/programs.ts";
import { repositoryAt } from "../git/repository.ts";
import { withByline } from "./merge.ts";
import { SCOPES, Site } from "./site.ts";
import { filesOf, setupIn } from "./wiring.ts";

/** How byline is wired into one agent at one scope. */
export interface AgentStatus {
  agent: string;
  scope: Scope;
  /** `outdated` means that installing again would change a file. */
  state: "installed" | "outdated" | "broken";
  files: string[];
  /** The opt-ins that it was installed with, such as `--prompts`. */
  options: string[];
  problem?: string;
}

/** Every install that applies in a folder. An agent and scope with none has no entry. */
export function agentStatus(cwd = Deno.cwd(), root?: string): AgentStatus[] {
  const site = new Site(repositoryAt(cwd)?.root, root);
  const scopes = SCOPES.filter((scope) => site.has(scope));
  return ADAPTERS.flatMap((adapter) =>
    scopes.flatMap((scope) => statusOf(adapter, site, scope) ?? [])
  );
}

function statusOf(adapter: Adapter, site: Site, scope: Scope): AgentStatus | undefined {
  const read = (path: string): string | undefined => {
    try {
      return site.setup(scope).read(path);
    } catch {
      // An agent that runs as this user could not read it either.
      return undefined;
    }
  };
  const hooks = filesOf(adapter, { ...site.setup(scope), read }).filter(({ mcp }) => !mcp);
  const found = setupIn(hooks.map(({ path }) => read(path)).join("\n"));
  if (!found) return undefined;
  const files = filesOf(adapter, { scope, read, ...found });
  const status = (state: AgentStatus["state"], problem?: string): AgentStatus => {
    const paths = files.map(({ path }) => site.locate(path));
    return { agent: adapter.name, scope, state, files: paths, options: found.optIns, problem };
  };
  const { program } = found;
  if (!program.startsWith("/") && !onPath(program)) {
    return status("broken", `its hooks do nothing: '${program}' is not on PATH`);
  }
  if (program.startsWith("/") && !stat(program) && !stat(site.locate(program))) {
    return status("broken", `its hooks do nothing: '${program}' is gone`);
  }
  for (const file of files) {
    const [path, text] = [site.locate(file.path), read(file.path)];
    try {
      if (withByline(file, text).text === text) continue;
      return status("outdated", `'${path}' lacks some of what an install writes`);
    } catch (error) {
      return status("broken", `cannot read '${path}': ${messageOf(error)}`);
    }
  }
  return status("installed");
}

import { ADAPTERS } from "../adapters/all.ts";
import { type Resolution, resolveId } from "../session/resolve.ts";

/** The variables in which agents export their session id to the commands that they run. */
export function sessionVariables(): string[] {
  return ADAPTERS.flatMap((adapter) => adapter.sessionVariables ?? []);
}

/** The session of the agent whose shell this is. */
export async function exportedSession(): Promise<Resolution> {
  for (const { name: agent, sessionVariables = [] } of ADAPTERS) {
    for (const variable of sessionVariables) {
      const id = Deno.env.get(variable)?.trim();
      if (id) return await resolveId(id, variable, { source: "agent", agent });
    }
  }
  return {};
}

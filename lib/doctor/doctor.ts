import { repositoryAt } from "../git/repository.ts";
import { installations } from "../install/manifest.ts";
import { attempt, type Check } from "./check.ts";
import { checkFiles } from "./files.ts";
import { checkAgents, checkArtifacts, checkOverruns, checkSession } from "./recording.ts";
import type { Route } from "./route.ts";
import { checkTools } from "./tools.ts";
import { checkByTrial } from "./trial.ts";
import { checkWiring } from "./wiring.ts";

/** Every check, as each one ends. Those that need a working git are left out when there is none. */
export async function* examine(): AsyncGenerator<Check> {
  let route = undefined as Route | undefined;
  yield* await attempt("git", async () => {
    const found = await checkWiring(repositoryAt(Deno.cwd()));
    route = found.route;
    return found.checks;
  });
  for (const prefix of route ? prefixesOf(route) : []) {
    yield* await attempt("files", () => checkFiles(prefix));
  }
  yield* await attempt("session", checkSession);
  yield* await attempt("artifacts", checkArtifacts);
  yield* await attempt("agents", checkAgents);
  yield* await attempt("overruns", checkOverruns);
  if (!route) return;
  yield* await attempt("tools", () => checkTools(route!));
  yield* await attempt("commit", () => checkByTrial(route!));
}

function prefixesOf({ config, prefix }: Route): Set<string> {
  const named = installations(config).map((installation) => installation.prefix);
  return new Set(prefix ? [...named, prefix] : named);
}

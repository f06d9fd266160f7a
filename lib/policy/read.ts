import { LIMITS } from "../base/limits.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "./git.ts";
import { tooLarge } from "./policy_file.ts";
import { type Origin, POLICY_FILES, type Reading } from "./types.ts";

/** Reads a policy's text. Only now is the YAML parser loaded. */
export async function readPolicy(text: string, source: string, origin: Origin): Promise<Reading> {
  const { written, problems } = (await import("./parse.ts")).parsePolicy(text, source, origin);
  return problems.length > 0 ? { source, problem: problems[0] } : { source, written };
}

/** Reads the policy in a commit. `label` names that commit in messages. */
export async function readCommitted(
  repository: Repository,
  commit: string,
  label: string,
): Promise<Reading> {
  const args = ["ls-tree", "--long", "--full-tree", commit, "--", ...POLICY_FILES];
  const entries = (await gitIn(repository, args).lines()).map((line) => line.split(/\s+/));
  const entry = POLICY_FILES.map((file) => entries.find((e) => e[4] === file)).find(Boolean);
  if (!entry) return {};
  const [mode = "", , blob = "", size, file] = entry;
  const source = `${label}:${file}`;
  if (!mode.startsWith("100")) {
    const hint = "commit the policy itself, not a link or a folder";
    return { source, problem: { message: `${source}: not a regular file`, hint } };
  }
  if (Number(size) > LIMITS.policyBytes) {
    return { source, problem: tooLarge(source) };
  }
  return readPolicy(
    await gitIn(repository, ["cat-file", "blob", blob]).text(),
    source,
    "repository",
  );
}

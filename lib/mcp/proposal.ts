import { UserError } from "../base/errors.ts";
import { makeFolder, readText, replaceFile } from "../base/files.ts";
import { redact } from "../base/redact.ts";
import { sha256, shellQuote } from "../base/text.ts";
import type { Repository } from "../git/repository.ts";
import { gitIn } from "../policy/git.ts";
import { loadPolicy } from "../policy/load.ts";
import { organisationFile } from "../policy/organisation.ts";
import { parsePolicy } from "../policy/parse.ts";
import { POLICY_FILES } from "../policy/types.ts";
import { diffTexts } from "../policy/versions.ts";
import { artifactsFolder } from "../session/environment.ts";

/** A policy that waits for a person. */
export interface Proposal {
  file: string;
  /** From the policy that is in force. */
  diff: string;
  nextStep: string;
}

/**
 * Saves a policy for `repository`, or else for the organisation, where nothing reads it as one.
 *
 * @throws {UserError} when it has a mistake
 */
export async function propose(
  { text, reason, session }: { text: string; reason: string; session?: string },
  repository: Repository | undefined,
): Promise<Proposal> {
  const owner = repository ? "repository" : "organisation";
  const [problem] = parsePolicy(text, "the proposal", owner).problems;
  if (problem) throw new UserError(problem.message, problem.hint);

  const folder = `${artifactsFolder()}/proposals`;
  const file = `${folder}/${owner}-${(await sha256(text)).slice(0, 10)}.yml`;
  const about = {
    v: 1,
    time: new Date(),
    session,
    repository: repository?.root,
    reason: redact(reason),
  };
  makeFolder(folder);
  replaceFile(file, text);
  replaceFile(file.replace(/yml$/, "json"), `${JSON.stringify(about)}\n`);

  const before = repository
    ? await committedText(repository, session)
    : readText(organisationFile());
  return {
    file,
    diff: await diffTexts(before ?? "", text),
    nextStep: repository
      ? "a person reviews the file, and commits it as the policy on the default branch"
      : `a person runs: byline policy set ${shellQuote(file)} --message=${
        shellQuote(about.reason)
      }`,
  };
}

async function committedText(
  repository: Repository,
  session?: string,
): Promise<string | undefined> {
  const { defaultBranch, repository: { source } } = await loadPolicy(repository, session);
  const name = POLICY_FILES.find((file) => source?.endsWith(`:${file}`));
  if (!name || !defaultBranch) return undefined;
  return `${await gitIn(repository, ["cat-file", "blob", `${defaultBranch.commit}:${name}`])
    .text()}\n`;
}

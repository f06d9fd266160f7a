import { UserError } from "../base/errors.ts";
import { readText, stat } from "../base/files.ts";
import type { Repository } from "../git/repository.ts";
import { organisationFile, readOrganisation } from "./organisation.ts";
import { parsePolicy } from "./parse.ts";
import { isTooLarge, tooLarge } from "./policy_file.ts";
import { type Origin, POLICY_FILES, type Problem } from "./types.ts";

/** A policy file on disk, and its mistakes. */
export interface CheckedFile {
  file: string;
  text: string;
  problems: Problem[];
}

/**
 * Reads and checks one policy file. `name` is what messages call it.
 *
 * @throws {UserError} when there is no such file
 */
export function checkFile(path: string, origin: Origin, name = path): CheckedFile {
  const info = stat(path);
  if (!info || info.isDirectory) throw new UserError(`no file '${name}'`, "name a policy file");
  if (isTooLarge(path)) return { file: name, text: "", problems: [tooLarge(name)] };
  const text = readText(path)!;
  return { file: name, text, problems: parsePolicy(text, name, origin).problems };
}

/**
 * Checks the work tree's policy and the organisation's, with its signature.
 *
 * @throws {UserError} when there is neither
 */
export async function filesToCheck(repository: Repository | undefined): Promise<CheckedFile[]> {
  const pathOf = (name: string): string => `${repository?.root}/${name}`;
  const [own, other] = repository ? POLICY_FILES.filter((name) => stat(pathOf(name))) : [];
  const files = own ? [checkFile(pathOf(own), "repository", own)] : [];
  if (other) {
    files[0]!.problems.push({ message: `${other}: ignored beside ${own}`, hint: "keep only one" });
  }
  const { source, problem } = await readOrganisation();
  if (source) {
    files.push({ file: organisationFile(), text: "", problems: problem ? [problem] : [] });
  }
  if (files.length > 0) return files;
  const misnamed = repository && ["byline.yaml", ".byline.yaml"].find((name) => stat(pathOf(name)));
  throw new UserError(
    "there is no policy to check",
    misnamed ? `rename '${misnamed}' to end in .yml` : "start one with 'byline policy init'",
  );
}

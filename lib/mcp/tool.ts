import * as z from "zod";
import { UserError } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { resolve } from "../base/paths.ts";
import { type Repository, repositoryAt } from "../git/repository.ts";

/** One tool of the MCP server. */
export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  /** For the model: what it does, and when to call it. */
  description: string;
  input: Input;
  /** Whether it leaves everything as it was, so that a client need not ask before a call. */
  readOnly: boolean;
  /** Gives the answer: text as it is, anything else as JSON. It must not print to stdout. */
  run(input: z.infer<z.ZodObject<Input>>, sessionId: string | undefined): unknown;
}

/** Gives a tool's `run` the types of its `input`. */
export function tool<Input extends z.ZodRawShape>(definition: Tool<Input>): Tool {
  return definition;
}

/** The input of a tool that works on a repository. An agent may have moved since it started us. */
export const DIRECTORY = {
  directory: z.string().optional()
    .describe("A folder of the repository; by default the one that the server started in"),
};

/**
 * The folder that a `directory` input names.
 *
 * @throws {UserError} when there is no such folder
 */
export function folderOf(directory = "."): string {
  const folder = resolve(Deno.cwd(), directory);
  if (stat(folder)?.isDirectory) return folder;
  throw new UserError(`'${folder}' is not a folder`, HINT);
}

/**
 * The repository that a `directory` input is in.
 *
 * @throws {UserError} when it is in none
 */
export function repositoryOf(directory: string | undefined): Repository {
  const found = repositoryAt(folderOf(directory));
  if (found) return found;
  throw new UserError(`'${folderOf(directory)}' is not in a git repository`, HINT);
}

const HINT = "pass the repository's path as 'directory'";

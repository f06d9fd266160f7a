// Builders from a tool's native input to actions. A field of the wrong type gives no action.
import type { Action } from "../session/activity.ts";
import type { Payload } from "./adapter.ts";

/** What each of an agent's own tools does, given its input. */
export type Tools = Record<string, (input: Payload) => Action[]>;

/** A value, if it is text with something in it. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A list that may have come as one value. */
export function list(value: unknown): Payload[] {
  return [value ?? []].flat() as Payload[];
}

/** A value that may have come encoded as JSON. */
export function decoded(value: unknown): Payload {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value)
      ? JSON.parse(value)
      : value as Payload;
  } catch {
    return value as Payload;
  }
}

function texts(values: unknown[]): string[] {
  return values.flatMap((value) => text(value) ?? []);
}

/** Runs a shell command. */
export function shell(command: unknown, cwd?: unknown): Action[] {
  return texts([command]).map((command) => ({ kind: "shell", command, cwd: text(cwd) }));
}

/** Reads files. */
export function reads(...given: unknown[]): Action[] {
  const paths = texts(given);
  return paths.length > 0 ? [{ kind: "read", paths }] : [];
}

/** Writes or deletes files. */
export function writes(...given: unknown[]): Action[] {
  const paths = texts(given);
  return paths.length > 0 ? [{ kind: "write", paths }] : [];
}

/** Fetches pages. */
export function fetches(...given: unknown[]): Action[] {
  const urls = texts(given);
  return urls.length > 0 ? [{ kind: "fetch", urls }] : [];
}

/** The files that a `*** Begin Patch` envelope adds, changes, moves or deletes. */
export function patchedFiles(envelope: string): string[] {
  const headers = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
  return [...new Set(Array.from(envelope.matchAll(headers), ([, path]) => path!.trim()))];
}

/** Applies a patch envelope, which is the input itself or any one field of it. */
export function patch(input: unknown): Action[] {
  const fields = typeof input === "string" ? [input] : Object.values(input ?? {});
  const paths = texts(fields).flatMap(patchedFiles);
  return paths.length > 0 ? [{ kind: "write", paths }] : [];
}

/** Calls an MCP tool. */
export function mcp(server: unknown, tool: unknown, input: unknown): Action[] {
  return texts([tool]).map((tool) => ({ kind: "mcp", server: text(server), tool, input }));
}

/** A tool call's name and actions. `mcpName` matches MCP tools, with groups `server` and `tool`. */
export function toolCall(
  tools: Tools,
  mcpName: RegExp,
  name: unknown,
  given: unknown,
): { tool?: string; actions: Action[]; input?: unknown } {
  const tool = text(name);
  if (!tool) return { actions: [] };
  const input = decoded(given) ?? {};
  if (Object.hasOwn(tools, tool)) return { tool, actions: tools[tool]!(input), input };
  const groups = mcpName.exec(tool)?.groups;
  return { tool, actions: mcp(groups?.server, groups?.tool, input) };
}

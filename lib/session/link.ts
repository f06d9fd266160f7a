import { ID_PATTERN } from "./id.ts";
import { setting } from "./settings.ts";

/** The link to a session's page, when `byline.sessionUrl` is set. */
export async function sessionLink(id: string, cwd?: string): Promise<string | undefined> {
  return (await setting("sessionUrl", cwd))?.replaceAll("{id}", id);
}

/** Matches the links that a `byline.sessionUrl` template makes; group 1 is the id. */
export function linkPattern(template: string | undefined): RegExp | undefined {
  if (!template?.includes("{id}")) return undefined;
  const literals = template.split("{id}").map((part) => part.replace(/\W/g, "\\$&"));
  // An id does not end in punctuation, so a sentence's full stop stays outside.
  return new RegExp(literals.join(`(${ID_PATTERN}(?<=[A-Za-z0-9]))`), "g");
}

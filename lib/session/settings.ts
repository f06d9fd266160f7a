import { UserError } from "../base/errors.ts";
import { gitConfig } from "../git/config.ts";
import { parseBoolean } from "../git/config_values.ts";

/** `byline.<key>` from git's config, unless its variable is set: `BYLINE_SESSION_URL` for `sessionUrl`. */
export async function setting(key: string, cwd?: string): Promise<string | undefined> {
  return override(key) ?? (await gitConfig(cwd)).get(`byline.${key}`);
}

/** Every value of a key that only the operator may set: a repository's own config is ignored. */
export async function operatorSetting(key: string, cwd?: string): Promise<string[]> {
  const value = override(key);
  if (value !== undefined) return [value];
  return (await gitConfig(cwd)).all(`byline.${key}`)
    .filter(({ scope }) => scope === "system" || scope === "global").map(({ value }) => value);
}

/** A setting that is on or off. */
export function booleanSetting(key: string, fallback: boolean, cwd?: string): Promise<boolean> {
  return parsed(key, fallback, "true or false", parseBoolean, cwd);
}

/** A setting that is a whole number, with git's `k`, `m` and `g` suffixes. */
export function numberSetting(key: string, fallback: number, cwd?: string): Promise<number> {
  return parsed(key, fallback, "a whole number", (value) => {
    const [, digits, unit = ""] = /^(\d+)([kmg])?$/.exec(value.toLowerCase()) ?? [];
    return digits ? Number(digits) * 1024 ** ["", "k", "m", "g"].indexOf(unit) : undefined;
  }, cwd);
}

/** A setting that is one of a few words. The first is the default. */
export function choiceSetting<T extends string>(key: string, choices: [T, ...T[]]): Promise<T> {
  const find = (value: string): T | undefined => choices.find((c) => c === value.toLowerCase());
  return parsed(key, choices[0], `one of ${choices.join(", ")}`, find);
}

async function parsed<T>(
  key: string,
  fallback: T,
  expected: string,
  parse: (value: string) => T | undefined,
  cwd?: string,
): Promise<T> {
  const text = await setting(key, cwd);
  const value = text === undefined ? fallback : parse(text.trim());
  if (value !== undefined) return value;
  throw new UserError(`bad value '${text}' for byline.${key}`, `set it to ${expected}`);
}

function override(key: string): string | undefined {
  const name = key.replace(/[A-Z]/g, "_$&").replaceAll(".", "_").toUpperCase();
  return Deno.env.get(`BYLINE_${name}`) || undefined;
}

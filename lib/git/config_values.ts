/** A key and its value. */
export type ConfigValue = [key: string, value: string];

/** One value of git's configuration. */
export interface ConfigEntry {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  /** As git lists it: section and name in lower case. */
  key: string;
  value: string;
}

/** Git's whole configuration. */
export class Config {
  constructor(readonly entries: ConfigEntry[]) {}

  /** Every value of a key, weakest first. */
  all(key: string): ConfigEntry[] {
    const wanted = key.toLowerCase();
    return this.entries.filter((entry) => entry.key.toLowerCase() === wanted);
  }

  /** The value in effect. */
  get(key: string): string | undefined {
    return this.all(key).at(-1)?.value;
  }

  /** Whether a boolean key is on. */
  isOn(key: string): boolean {
    return parseBoolean(this.get(key) ?? "") === true;
  }

  /** The names of the remotes. */
  remotes(): string[] {
    const names = this.entries.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
    return [...new Set(names)];
  }

  /** The configuration with these values on top, as `git -c` gives them. */
  with(values: ConfigValue[], scope = "command"): Config {
    const added = values.map(([key, value]) => ({ scope, key: listedKey(key), value }));
    return new Config(this.entries.concat(added));
  }
}

/** A key as git lists it: section and name in lower case, and what is between them as it is. */
export function listedKey(key: string): string {
  const [from, to] = [key.indexOf(".") + 1, key.lastIndexOf(".") + 1];
  return key.slice(0, from).toLowerCase() + key.slice(from, to) + key.slice(to).toLowerCase();
}

/** A boolean in any of git's spellings, or undefined when it is none. */
export function parseBoolean(value: string): boolean | undefined {
  if (/^(true|yes|on|[1-9]\d*)$/i.test(value)) return true;
  return /^(false|no|off|0|)$/i.test(value) ? false : undefined;
}

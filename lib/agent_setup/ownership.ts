// Which parts of somebody else's file are byline's.

/** What an entry's removal cannot tell from the file itself. It holds no setting's value. */
export interface Receipt {
  /** The file's text, when it had no setting in it. */
  blank?: string;
  /** The text of each list or object that was there and empty, by its place. */
  empty?: Record<string, string>;
  /** Whether each required key was there, unless the file had no hooks to need it. */
  had?: Record<string, boolean>;
}

/** A file's new text, and how to take the change back. */
export interface Merged {
  text: string;
  receipt: Receipt;
}

/** Whether a hook's entry calls byline, under its own name or another. */
export function isOwnHook(entry: string): boolean {
  return /\bbyline agent \w+ | agent \w+ \S+ --scope (project|user|system)\b/.test(entry);
}

/** Whether an MCP server's entry is one that byline wrote, for whatever program path. */
export function isOwnServer(found: unknown, wanted: unknown): boolean {
  const shape = (server: unknown): string =>
    JSON.stringify(
      Object.entries(server ?? {}).sort().map(([key, value]) =>
        key === "command" ? [value].flat().slice(1) : [key, value]
      ),
    );
  return shape(found) === shape(wanted);
}

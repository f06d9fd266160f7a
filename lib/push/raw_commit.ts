/** A commit object, as text with one character for each byte, so that editing it loses nothing. */
export interface RawCommit {
  /** Each with its folded lines, and without its last newline. */
  headers: string[];
  message: string;
}

/** Takes a commit object apart. */
export function parseCommit(raw: string): RawCommit {
  const end = raw.indexOf("\n\n");
  const head = end < 0 ? raw.replace(/\n$/, "") : raw.slice(0, end);
  return { headers: head.split(/\n(?! )/), message: end < 0 ? "" : raw.slice(end + 2) };
}

/** Puts a commit object together. */
export function formatCommit({ headers, message }: RawCommit): string {
  return `${headers.join("\n")}\n\n${message}`;
}

/** The values of a header, such as `parent`. */
export function valuesOf({ headers }: RawCommit, name: string): string[] {
  return headers.filter((line) => line.startsWith(`${name} `))
    .map((line) => line.slice(name.length + 1));
}

/** Whether a commit has a signature. */
export function isSigned(commit: RawCommit): boolean {
  return commit.headers.some(isSignature);
}

/** What a commit's signature signs. */
export function unsigned({ headers, message }: RawCommit): RawCommit {
  return { headers: headers.filter((line) => !isSignature(line)), message };
}

function isSignature(header: string): boolean {
  return /^gpgsig(-sha256)? /.test(header);
}

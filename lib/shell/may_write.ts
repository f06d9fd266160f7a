/** Redirections that open no file: `2>&1`, `>/dev/null`. */
const HARMLESS = />&[\d-](?![^\s;&|)])|>\s*\/dev\/null\b/g;

/** Whether a command line could plainly write a file. Most cannot, and need no parser. */
export function mayWrite(line: string): boolean {
  return />|\b(rm|mv|cp|install|ln|touch|truncate|tee|g?sed|perl)\b/.test(
    line.replace(HARMLESS, ""),
  );
}

/** Whether what a line writes can be told before it runs. Whether `cp a b` makes `b/a` cannot. */
export function isForeseeable(line: string): boolean {
  return !/\b(mv|cp|install|ln)\b/.test(line);
}

const MASK = "[redacted]";
const SECRET_NAME = "(?:token|secret|passw(?:or)?d|pwd|credentials?|api[_-]?key|[_-]key|auth)";
const VALUE = `(?:"[^"]*"|'[^']*'|[^\\s&;|"']+)`;

// Repeats before a literal are bounded, so that the time is linear in the text.
const RULES: [pattern: string, flags: string, replacement: string][] = [
  ["(://)[^\\s/]{1,2048}@", "g", "$1"],
  ["-----BEGIN [A-Z ]{0,40}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)", "g", MASK],
  ["((?:authorization|cookie|api-key|-token)[\"']?:\\s*)[^\\n\"']+", "gi", `$1${MASK}`],
  ["\\b(bearer\\s+)[\\w.~+/=-]{8,}", "gi", `$1${MASK}`],
  [`((?:${SECRET_NAME}|[?&](?:key|sig|signature))=)${VALUE}`, "gi", `$1${MASK}`],
  [`(${SECRET_NAME}["']\\s{0,9}:\\s{0,9})${VALUE}`, "gi", `$1${MASK}`],
  [`((?:^|\\s)--[\\w-]{0,40}${SECRET_NAME}\\s+)${VALUE}`, "gi", `$1${MASK}`],
  [`((?:^|\\s)(?:-u\\s?|--user[\\s=])["']?[^\\s:]{0,200}:)[^\\s"']+`, "g", `$1${MASK}`],
  [`(\\b(?:mysql\\w*|sshpass|login)\\b[^\\n;|&]{0,200}?\\s-p\\s?)${VALUE}`, "g", `$1${MASK}`],
  [
    "\\b(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|hf_)" +
    "[\\w-]{20,}|\\bA[KS]IA[A-Z0-9]{16}\\b|\\beyJ[\\w-]{8,2048}\\.eyJ[\\w.-]+",
    "g",
    MASK,
  ],
];

/** Removes credentials from text: a URL's user and password, named secrets and known tokens. */
export function redact(text: string): string {
  return RULES.reduce(
    (rest, [pattern, flags, replacement]) => rest.replace(new RegExp(pattern, flags), replacement),
    text,
  );
}

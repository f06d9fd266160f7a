const MASK = "[redacted]";
const SECRET_NAME = "(?:token|secret|pass(?:w(?:or)?d|phrase)|(?<![a-z])pass|pwd|credentials?|" +
  "api[_-]?key|[_-]key(?:_base)?|auth)";
const NAME_CLUES = "token secret pass pwd credential key auth";
const VALUE = `(?:"[^"]*"|'[^']*'|[^\\s&;|"']+)`;
/** Keeps a rule's first group, and masks the rest. */
const AFTER = `$1${MASK}`;

// Compiling a pattern costs more than the rest of a journal record, so each has clues, of which a
// match holds one. Repeats before a literal are bounded, so that the time is linear in the text.
const RULES: [clues: string, pattern: string, flags: string, replacement: string][] = [
  ["://", "(://)[^\\s/]{1,2048}@", "g", "$1"],
  [
    "-----begin",
    "-----BEGIN [A-Z ]{0,40}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)",
    "g",
    MASK,
  ],
  [
    "authorization cookie -key -token",
    "((?:authorization|cookie|api-key|-token)[\"']?:\\s*)[^\\n\"']+",
    "gi",
    AFTER,
  ],
  ["bearer", "\\b(bearer\\s+)[\\w.~+/=-]{8,}", "gi", AFTER],
  [`${NAME_CLUES} sig`, `((?:${SECRET_NAME}|[?&](?:key|sig|signature))=)${VALUE}`, "gi", AFTER],
  [NAME_CLUES, `(${SECRET_NAME}["']\\s{0,9}:\\s{0,9})${VALUE}`, "gi", AFTER],
  [NAME_CLUES, `((?:^|\\s)--[\\w-]{0,40}${SECRET_NAME}\\s+)${VALUE}`, "gi", AFTER],
  [NAME_CLUES, `(\\bconfig(?:ure)?\\s[^\\n;|&]{0,200}?${SECRET_NAME} +)${VALUE}`, "gi", AFTER],
  ["secret", `(\\bsecret set\\s[^\\n;|&]{0,200}?\\s(?:-b|--body)[\\s=])${VALUE}`, "g", AFTER],
  [
    "--password-stdin --with-token",
    "(\\b(?:echo|printf) )[^\\n;|&]{1,2048}(?= \\|[^\\n;|&]{0,200}--(?:password-stdin|with-token))",
    "g",
    AFTER,
  ],
  ["-u", `((?:^|\\s)(?:-u\\s?|--user[\\s=])["']?[^\\s:]{0,200}:)[^\\s"']+`, "g", AFTER],
  [
    "mysql sshpass login",
    `(\\b(?:mysql\\w*|sshpass|login)\\b[^\\n;|&]{0,200}?\\s-p\\s?)${VALUE}`,
    "g",
    AFTER,
  ],
  [
    "_ glpat- sk- xox aiza akia asia eyj",
    "\\b(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|hf_)" +
    "[\\w-]{20,}|\\bA[KS]IA[A-Z0-9]{16}\\b|\\beyJ[\\w-]{8,2048}\\.eyJ[\\w.-]+",
    "g",
    MASK,
  ],
];

/** Removes credentials from text: a URL's user and password, named secrets and known tokens. */
export function redact(text: string): string {
  const lower = text.toLowerCase();
  return RULES.filter(([clues]) => clues.split(" ").some((clue) => lower.includes(clue))).reduce(
    (rest, [, pattern, flags, replacement]) =>
      rest.replace(new RegExp(pattern, flags), replacement),
    text,
  );
}

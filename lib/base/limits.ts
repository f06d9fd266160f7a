const KIB = 1024;
const MIB = 1024 * KIB;

/** Every fixed size and nesting limit. `docs/reference.md` says what happens past each. */
export const LIMITS = {
  sessionIdLength: 128,
  payloadBytes: 32 * MIB,

  commandBytes: MIB,
  commandDepth: 20,
  commandPrograms: 20_000,
  commandPaths: 50_000,
  commandOpenAtOnce: 500,
  loopValues: 64,
  postBodyBytes: MIB,

  policyBytes: 256 * KIB,
  policyEntryLength: 2000,
  patternWildcards: 8,
  nameWildcards: 4,
  policyChoices: 2048,
  guardDiffBytes: 64 * MIB,
  checkOutputBytes: 4 * KIB,
  checkOutputLines: 20,
  listedFindings: 20,
  reportedFindings: 100,
  approvalSignatures: 32,

  pushCommits: 20_000,
  patchFileBytes: 4 * MIB,

  memoryBytes: 4 * KIB,
  recallBytes: 8 * KIB,
  reportSearchValues: 5000,
  journalCommandLength: 2000,
  promptSummaryLength: 200,
} as const;

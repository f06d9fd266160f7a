const KIB = 1024;
const MIB = 1024 * KIB;

/** Every fixed size and nesting limit. `docs/reference.md` says what happens past each. */
export const LIMITS = {
  sessionIdLength: 128,
  commandBytes: MIB,
  commandDepth: 20,
  payloadBytes: 32 * MIB,
  policyBytes: 256 * KIB,
  postBodyBytes: MIB,
  guardDiffBytes: 64 * MIB,
  pushCommits: 20_000,
  memoryBytes: 4 * KIB,
  recallBytes: 8 * KIB,
  reportSearchValues: 5000,
  journalCommandLength: 2000,
  promptSummaryLength: 200,
} as const;

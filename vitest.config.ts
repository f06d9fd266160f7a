import { defineConfig } from "vitest/config";

const root = import.meta.dirname;

/** The end-to-end tests, against one way of running byline. */
function endToEnd(name: string, executable: string) {
  const env = { BYLINE_UNDER_TEST: `${root}/${executable}` };
  return { extends: true as const, test: { name, include: ["test/e2e/**/*.test.ts"], env } };
}

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    globalSetup: "test/support/global_setup.ts",
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"], testTimeout: 120_000 } },
      endToEnd("e2e", "dist/byline"),
      endToEnd("e2e-bundle", "dist/on-current-deno/byline"),
    ],
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/../..`,
    include: ["test/agents/*.test.ts"],
    testTimeout: 300_000,
    // The first run installs the clients.
    hookTimeout: 900_000,
    fileParallelism: false,
  },
});

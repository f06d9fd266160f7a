import { defineConfig } from "vitest/config";
import { LegTable } from "./table.ts";

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/../..`,
    include: [`test/matrix/${Deno.env.get("LEG") ? "matrix" : "*"}.test.ts`],
    globalSetup: "test/matrix/engine.ts",
    testTimeout: 120_000,
    hookTimeout: 600_000,
    reporters: ["default", ["junit", { outputFile: "dist/matrix.xml" }], new LegTable()],
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/setup.ts"],
    // Generous, because no test is about time and machines may be busy.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const SLOW = "test/**/*.slow.test.ts";

export default defineConfig({
  test: {
    alias: { "#runtime": fileURLToPath(new URL("test/runtime.ts", import.meta.url)) },
    // Generous, because no test is about time and machines may be busy.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [SLOW] } },
      { extends: true, test: { name: "slow", include: [SLOW] } },
    ],
  },
});

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    alias: { "#runtime": fileURLToPath(new URL("test/runtime.ts", import.meta.url)) },
    // Generous, because no test is about time and machines may be busy.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

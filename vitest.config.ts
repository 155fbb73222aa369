import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const SLOW = "test/**/*.slow.test.ts";
/** Quick tests that mock a module, or need one as it is when first loaded. The others share the loaded source. */
const ISOLATED = ["test/cli/**/*.test.ts", "test/kernels/**/*.test.ts", "test/inference/large-factor.test.ts"];

export default defineConfig({
  test: {
    alias: { "#runtime": fileURLToPath(new URL("test/runtime.ts", import.meta.url)) },
    // Generous, because no test is about time and machines may be busy.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    restoreMocks: true,
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [SLOW, ...ISOLATED], isolate: false },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED, exclude: [SLOW] } },
      { extends: true, test: { name: "slow", include: [SLOW] } },
    ],
  },
});

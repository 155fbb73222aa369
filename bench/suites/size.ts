import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { readJson } from "../cache.js";
import { packageFolder } from "../paths.js";
import type { Suite } from "./suite.js";

const kilobyteLimits: Record<string, number | undefined> = { fastlogit: 90, "fastlogit/predict": 8 };

/** What each entry adds to a user's browser bundle. Past a limit, the run ends with status 1. */
export const size: Suite = async function* () {
  const exported = readJson<{ exports: object }>(join(packageFolder, "package.json"))?.exports ?? {};
  for (const subpath of Object.keys(exported).filter((key) => !key.endsWith(".json"))) {
    const entry = `fastlogit${subpath.slice(1)}`;
    const value = (await gzippedBytes(entry)) / 1000;
    const limit = kilobyteLimits[entry];
    if (limit !== undefined && value > limit) process.exitCode = 1;
    yield { work: `${entry}, minified and gzipped`, value, unit: "kB", limit };
  }
};

async function gzippedBytes(entry: string): Promise<number> {
  const { outputFiles } = await build({
    stdin: { contents: `export * from "${entry}";`, resolveDir: packageFolder },
    bundle: true,
    minify: true,
    format: "esm",
    external: ["node:*"],
    write: false,
    logLevel: "silent",
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}

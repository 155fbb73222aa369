import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { readJson } from "../cache.js";
import { packageFolder } from "../paths.js";
import type { Suite } from "./suite.js";

/** What each entry adds to a user's browser bundle. */
export const size: Suite = async function* () {
  const exported = readJson<{ exports: object }>(join(packageFolder, "package.json"))?.exports ?? {};
  for (const subpath of Object.keys(exported).filter((key) => !key.endsWith(".json"))) {
    const entry = `fastlogit${subpath.slice(1)}`;
    const value = (await gzippedBytes(entry)) / 1000;
    yield { work: `${entry}, minified and gzipped`, value, unit: "kB" };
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

// Bundles the library for each kind of runtime, and the command. Nothing is minified, so stack traces have real names.
import { copyFileSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";

const COMMON = { bundle: true, target: "es2022", legalComments: "none", metafile: true } satisfies BuildOptions;

/** The default runtime carries the binaries and the workers' script within its JavaScript. */
const EMBEDDED = {
  alias: { "#runtime": "./src/wasm/runtimes/default.ts" },
  loader: { ".wasm": "base64", ".txt": "text" },
} satisfies BuildOptions;

/** One build has all entries, so that they share one copy of each module, the error class above all. */
const LIBRARY = {
  ...COMMON,
  entryPoints: {
    index: "src/index.ts",
    predict: "src/predict.ts",
    io: "src/io/index.ts",
    report: "src/report.ts",
    export: "src/export.ts",
    // These are not exported. They leave index.js with nothing but re-exports, and `sigmoid` in a small chunk, so that a
    // user's bundler can drop whole files by `sideEffects` in package.json.
    api: "src/api/index.ts",
    logistic: "src/core/logistic.ts",
  },
  format: "esm",
  splitting: true,
  // The libraries' browser builds need nothing of Node, and so run everywhere.
  platform: "browser",
  // Next.js warns of these bare names in an edge route, even behind a test for them.
  define: { setImmediate: "globalThis.setImmediate", MessageChannel: "globalThis.MessageChannel" },
} satisfies BuildOptions;

/** Edge runtimes refuse to compile bytes, so these builds import the binary as a file. */
async function bundleForEdge(condition: "workerd" | "edge-light"): Promise<void> {
  await build({
    ...LIBRARY,
    outdir: `dist/${condition}`,
    alias: { "#runtime": `./src/wasm/runtimes/${condition}.ts` },
    external: ["./kernels.wasm", "./kernels.wasm?module"],
  });
  copyFileSync("build/kernels.wasm", `dist/${condition}/kernels.wasm`);
}

/** A reader of a file format, and the report, are chunks that load only when they are needed. */
const COMMAND = {
  ...COMMON,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/command",
  format: "esm",
  splitting: true,
  platform: "node",
  // The CommonJS libraries call `require` for Node's own modules.
  banner: { js: "const require = process.getBuiltinModule;" },
} satisfies BuildOptions;

/** The same text is valid as CommonJS and as a module. From 22.1 on, Node can cache the compiled code. */
const LAUNCHER = `#!/usr/bin/env node
process.getBuiltinModule("node:module").enableCompileCache?.();
import("./command/main.js").then(({ main }) => main());
`;

/** Writes the JavaScript of dist/. Returns the source files that went into it. */
export async function writeBundles(): Promise<string[]> {
  const [library, command] = await Promise.all([
    build({ ...LIBRARY, ...EMBEDDED, outdir: "dist" }),
    build({ ...COMMAND, ...EMBEDDED }),
    bundleForEdge("workerd"),
    bundleForEdge("edge-light"),
  ]);
  for (const path of ["dist/cli.cjs", "dist/cli.js"]) writeFileSync(path, LAUNCHER, { mode: 0o755 });
  return [library, command].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

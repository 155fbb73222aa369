import { readFileSync } from "node:fs";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { KERNELS } from "./kernels.js";

/** Hexadecimal keeps each byte's digits apart from its neighbours', so it gzips far better than base64. */
const embeddedKernels: Plugin = {
  name: "embedded-kernels",
  setup(plugin) {
    plugin.onResolve({ filter: /^kernels:hex$/ }, ({ path }) => ({ path, namespace: "kernels" }));
    plugin.onLoad({ filter: /./, namespace: "kernels" }, () => ({
      contents: readFileSync(KERNELS, "hex"),
      loader: "text",
    }));
  },
};

const SHARED = {
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  plugins: [embeddedKernels],
  // A page without a bundler loads these files as they are.
  minify: true,
  // Node prints the whole line at which an uncaught error was thrown.
  lineLimit: 120,
  legalComments: "none",
  metafile: true,
} satisfies BuildOptions;

/** One build for all the library's entries, so that they share one copy of each module, the error class above all. */
const LIBRARY = {
  entryPoints: {
    index: "src/entries/default.ts",
    workerd: "src/entries/workerd.ts",
    "edge-light": "src/entries/edge-light.ts",
    predict: "src/predict.ts",
    io: "src/io/index.ts",
    report: "src/report/index.ts",
  },
  // The libraries' browser builds need nothing of Node, and so run everywhere.
  platform: "browser",
  external: ["./kernels.wasm", "./kernels.wasm?module"],
  chunkNames: "chunks/[name]-[hash]",
} satisfies BuildOptions;

/** The command has a build of its own, because its CommonJS libraries need `require`, and fewer files load sooner. */
const COMMAND = {
  entryPoints: { cli: "src/entries/cli.ts" },
  platform: "node",
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  chunkNames: "cli/[name]-[hash]",
} satisfies BuildOptions;

/** Writes the JavaScript of dist/. Returns the source files that went into it. */
export async function writeBundles(): Promise<string[]> {
  const results = await Promise.all([LIBRARY, COMMAND].map((options) => build({ ...SHARED, ...options })));
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin, transformSync } from "esbuild";
import { bytesToText } from "../src/entries/binary-text.js";
import { arranged } from "./arrangement.js";
import { COMMAND } from "./command.js";
import { renamedKernels } from "./kernels.js";
import { type Labelling, labelled } from "./labels.js";
import { trimmedLibraries } from "./libraries.js";
import { namesFor } from "./naming.js";
import { ownSources } from "./sources.js";
import { closeTypescript } from "./syntax.js";
import { WORKER } from "./worker.js";

const MAIN = "dist/index.js";

/** The binary as text, beside the main entry. It gzips 200 bytes better at the start of a bundle than at the end. */
const BINARY_TEXT = "./kernels.js";

/** Supplies the workers' script, and the binary's text: within the bundle if it is given, or else from its own file. */
const embedded = (binaryText?: string): Plugin => ({
  name: "embedded-texts",
  setup(plugin) {
    plugin.onResolve({ filter: /^(kernels|worker):text$/ }, ({ path }) =>
      path === "kernels:text" && !binaryText ? { path: BINARY_TEXT, external: true } : { path, namespace: "embedded" },
    );
    plugin.onLoad({ filter: /./, namespace: "embedded" }, ({ path }) => ({
      contents: path === "worker:text" ? readFileSync(WORKER, "utf8") : binaryText,
      loader: "text",
    }));
  },
});

const SHARED = {
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  // A page without a bundler loads these files as they are.
  minify: true,
  // Node prints the whole line at which an uncaught error was thrown.
  lineLimit: 120,
  legalComments: "none",
  metafile: true,
} satisfies BuildOptions;

/** One build for all the library's entries, so that they share one copy of each module, the error class above all. */
export const LIBRARY = {
  entryPoints: {
    index: "src/entries/default.ts",
    workerd: "src/entries/workerd.ts",
    "edge-light": "src/entries/edge-light.ts",
    predict: "src/predict.ts",
    io: "src/io/index.ts",
    report: "src/entries/report.ts",
  },
  // The libraries' browser builds need nothing of Node, and so run everywhere.
  platform: "browser",
  external: ["./kernels.wasm", "./kernels.wasm?module"],
  // Next.js warns of these bare names in an edge route, even behind a test for them.
  define: { setImmediate: "globalThis.setImmediate", MessageChannel: "globalThis.MessageChannel" },
  chunkNames: "chunks/[name]-[hash]",
} satisfies BuildOptions;

function writeModule(path: string, code: string): void {
  const { target, format, lineLimit } = SHARED;
  writeFileSync(
    path,
    transformSync(code, { target, format, lineLimit, minifySyntax: true, minifyWhitespace: true }).code,
  );
}

/** Only the main entry's files: the readers' libraries call plain functions with `new`, which an arrow would refuse. */
function arrangeMainEntry({ outputs }: Metafile): void {
  // A chunk is imported before those that it needs, and bundled after them.
  const chunks = outputs[MAIN].imports.flatMap(({ path, external }) => (external ? [] : path)).reverse();
  const modules = arranged([...chunks, MAIN].map((path) => readFileSync(path, "utf8")));
  for (const [k, path] of chunks.entries()) writeModule(path, modules[k]);
  writeModule(MAIN, `import "${BINARY_TEXT}";${modules.at(-1)}`);
}

/** The names that suit the main entry, found from a trial bundle in which the labels still stand. */
async function shortNames({ sources, families }: Labelling): Promise<Record<string, string>> {
  const unchanged = Object.fromEntries(families.flatMap(({ labels }) => labels.map((label) => [label, label])));
  const { outputFiles } = await build({
    ...SHARED,
    ...LIBRARY,
    entryPoints: [LIBRARY.entryPoints.index],
    lineLimit: 0,
    write: false,
    plugins: [embedded(), trimmedLibraries, ownSources(sources, unchanged, { keepsHelp: false })],
  });
  return namesFor(families, outputFiles[0].text);
}

/** Writes the JavaScript and the binary of dist/. Returns the source files that went into it. */
export async function writeBundles(): Promise<string[]> {
  const labelling = labelled("tsconfig.json", Object.values(LIBRARY.entryPoints));
  const names = await shortNames(labelling);
  const kernels = renamedKernels((name) => names[labelling.kernels[name]] ?? name);
  const binaryText = bytesToText(kernels);
  const { sources } = labelling;
  const results = await Promise.all([
    build({
      ...SHARED,
      ...LIBRARY,
      plugins: [embedded(), trimmedLibraries, ownSources(sources, names, { keepsHelp: false })],
    }),
    build({
      ...SHARED,
      ...COMMAND,
      plugins: [embedded(binaryText), trimmedLibraries, ownSources(sources, names, { keepsHelp: true })],
    }),
  ]);
  writeFileSync("dist/kernels.wasm", kernels);
  writeModule(join("dist", BINARY_TEXT), `export default ${JSON.stringify(binaryText)};`);
  arrangeMainEntry(results[0].metafile);
  closeTypescript();
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

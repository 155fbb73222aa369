// The command is one script with V8's bytecode beside it. For a small file, loading modules and compiling them would
// take longer than the fit.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { type BuildOptions, buildSync } from "esbuild";

/** What the command's bundle changes in the library's settings. A dynamic import still runs only when it is reached. */
export const COMMAND = {
  entryPoints: { "cli/command": "src/entries/cli.ts" },
  platform: "node",
  format: "cjs",
  splitting: false,
  // src/entries/launch.ts calls the function that this makes of the bundle.
  banner: { js: '(function (require, folder) { "use strict";' },
  footer: { js: "})" },
  define: { "import.meta.dirname": "folder" },
} satisfies BuildOptions;

const BUNDLE = "dist/cli/command.js";

/** V8 compiles a function when it is first called, so the bytecode is taken after these have run. */
const REHEARSALS = [
  ["fit", "examples/stage.csv", "stage ~ sex + income", "--model", "ordinal", "--order", "I,II,III,IV"],
  ["fit", "examples/stage.csv", "stage ~ sex + income"],
  ["fit", "examples/stage.csv", "sex ~ stage + income"],
  ["fit", "examples/breast-cancer.csv", "diagnosis ~ mean_radius + mean_texture"],
  ["fit", "examples/breast-cancer.csv", "mean_radius ~ mean_texture + diagnosis"],
];

/** Node starts CommonJS a few milliseconds sooner than a module, so that is the `bin`. */
const LAUNCHERS = { "dist/cli.cjs": "__dirname", "dist/cli.js": "import.meta.dirname" };

/** Writes the launchers, and the bytecode of the bundle for this release of Node. */
export async function writeLauncher(): Promise<void> {
  // One character past ASCII, in a pattern, would double the script's size in memory.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(BUNDLE, readFileSync(BUNDLE, "utf8").replace(/[\u0080-\uffff]/g, escaped));
  const [{ text }] = buildSync({
    entryPoints: ["src/entries/launch.ts"],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  const launcher = text.replace(/export \{[^}]*\};\s*$/, "");
  for (const [path, folder] of Object.entries(LAUNCHERS)) {
    writeFileSync(path, `#!/usr/bin/env node\n${launcher}loadCommand(${folder}).run();\n`, { mode: 0o755 });
  }
  // The command must not end the rehearsal, nor change V8's flags: bytecode serves only under those that made it.
  const rehearsal = `${launcher}
    process.exit = process.getBuiltinModule("node:v8").setFlagsFromString = () => {};
    const { run, saveBytecode } = loadCommand(process.cwd() + "/dist");
    const commands = ${JSON.stringify(REHEARSALS)};
    process.on("beforeExit", () => {
      if (commands.length === 0) return saveBytecode();
      process.argv = ["node", "fastlogit", ...commands.pop()];
      setImmediate(run);
    });`;
  writeFileSync("build/rehearsal.mjs", rehearsal);
  await promisify(execFile)(process.execPath, ["build/rehearsal.mjs"]);
}

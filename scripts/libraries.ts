// Parts of libraries that fastlogit never uses, but that a bundler cannot tell are unused.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** For a library's file, what to take out of it, and what stands there instead. */
const CUTS: [file: RegExp, cuts: [part: RegExp, remains: string][]][] = [
  // No subcommand is a program of its own, and this module loads all of Node's networking.
  [/commander[\\/]lib[\\/]command\.js$/, [[/require\('node:child_process'\)/g, "undefined"]]],
  [
    /@assemblyscript[\\/]loader[\\/]index\.js$/,
    [
      // The kernels import only their memory, and export no strings, arrays or classes to wrap.
      [/const extended = preInstantiate\(imports\);/g, ""],
      [/const exports = postInstantiate\(extended, [\w.]+\);/g, ""],
      // They arrive compiled, and only the instance is asked for.
      [/isModule\(source\) \? source : new WebAssembly\.Module\(source\)/g, "source"],
      [/return \{ module, instance, exports \};/g, "return { instance };"],
      [/^const (utf16|THIS) = /gm, "$&/* @__PURE__ */ "],
      [/^Object\.hasOwn = [^}]*};/gm, ""],
    ],
  ],
];

/** Makes the cuts. A release of a library that one of them no longer fits fails the build. */
export const trimmedLibraries: Plugin = {
  name: "trimmed-libraries",
  setup(plugin) {
    for (const [filter, cuts] of CUTS) {
      plugin.onLoad({ filter }, ({ path }) => {
        let contents = readFileSync(path, "utf8");
        for (const [part, remains] of cuts) {
          if (contents.search(part) < 0) throw new Error(`${path} has no ${part}. Update scripts/libraries.ts.`);
          contents = contents.replace(part, remains);
        }
        return { contents };
      });
    }
  },
};

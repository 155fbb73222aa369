// Parts of libraries that fastlogit never uses, but that a bundler cannot tell are unused.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** For a library's file, what to take out of it, and what stands there instead. */
const CUTS: [file: RegExp, cuts: [part: RegExp, remains: string][]][] = [
  [
    /@assemblyscript[\\/]loader[\\/]index\.js$/,
    [
      // The kernels import only their memory, and export no strings, arrays or classes to wrap.
      [/const extended = preInstantiate\(imports\);/g, ""],
      [/postInstantiate\(extended, ([\w.]+)\)/g, "$1.exports"],
      [/^const (utf16|THIS) = /gm, "$&/* @__PURE__ */ "],
      [/^Object\.hasOwn = [^}]*};/gm, ""],
    ],
  ],
  [
    /valibot[\\/]dist[\\/]index\.mjs$/,
    [
      // No schema is handed to another library, or run asynchronously.
      [/\b_standardSchema\(\{/g, "({"],
      [/^\t\t(reference: \w+|async: false),\n/gm, ""],
      // We word refusals ourselves, from an issue's kind, input, path and expectation.
      [
        /^\t\t(message: message\$1|received|message: `Invalid \$\{label\}.*|requirement: context\.requirement),\n/gm,
        "",
      ],
      [/^\t\tlang: config\$1\.lang,\n\t\tabortEarly: .*\n\t\tabortPipeEarly: .*\n/gm, ""],
      [/^\t(const received = other|const message\$1 = other|if \(message\$1 !== void 0\) issue\.message).*\n/gm, ""],
      [/(_addIssue\(this, "\w+", dataset, config\$1), \{ received: .* \}\);$/gm, "$1);"],
      [/\b(_addIssue\((?:this|context)), (?:"[^"]+"|label|info\?\.label \?\? "input"),/g, "$1,"],
      // We set no global configuration, and compare no dates.
      [/\/\* @__PURE__ \*\/ getGlobalConfig\(config\$1\)/g, "config$$1 ?? {}"],
      [/requirement instanceof Date \? requirement\.toJSON\(\) : /g, ""],
    ],
  ],
  [
    /get-east-asian-width[\\/]index\.js$/,
    // Characters of ambiguous width always count as narrow, so their table is not needed.
    [[/\|\| \(ambiguousAsWide && isAmbiguous\(codePoint\)\)/g, ""]],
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

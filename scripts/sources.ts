// What the build changes in our own source before bundling it.
import { readFileSync } from "node:fs";
import { relative, sep } from "node:path";
import { type Plugin, transform } from "esbuild";

const HELP_TEXT = /\bhelp:\s*(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'),?/g;

/**
 * Compiles src/ with `shortNames` for its internal properties, and leaves libraries as they are. Bundles that share
 * objects or messages must be given the same names. Only the command line prints the options' help.
 */
export function ownSources(shortNames: Record<string, string>, { keepsHelp = false } = {}): Plugin {
  const settings = {
    loader: "ts",
    target: "es2022",
    mangleProps: new RegExp(`^(${Object.keys(shortNames).join("|")})$`),
    mangleCache: shortNames,
    // A field is then written once, where it is first assigned.
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  } as const;
  return {
    name: "own-sources",
    setup(plugin) {
      plugin.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (!relative(".", path).startsWith(`src${sep}`)) return undefined;
        const source = readFileSync(path, "utf8");
        const wanted = !keepsHelp && path.endsWith(`${sep}options.ts`) ? source.replace(HELP_TEXT, "") : source;
        return { contents: (await transform(wanted, { ...settings, sourcefile: path })).code };
      });
    },
  };
}

// What the build changes in our own source before bundling it.
import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { type Plugin, transform } from "esbuild";
import { isNumericLiteral, isVariableStatement, NodeFlags } from "typescript/ast";
import * as globals from "./globals.js";
import { parse } from "./syntax.js";

const HELP_TEXT = /\bhelp(?:\$\d+)?:\s*(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'),?/g;

/** From `Math.max` to `$Math$max`, and so on. */
const ALIASES = Object.fromEntries(Object.keys(globals).map((name) => [name.slice(1).replace("$", "."), name]));
const ALIAS_IMPORT = `import { ${Object.keys(globals)} } from ${JSON.stringify(resolve("scripts/globals.ts"))};`;

/** Takes out a module's own short numeric constants. Written where they are used, they need no name. */
function extractNumbers(source: string): { rest: string; define: Record<string, string> } {
  const define: Record<string, string> = {};
  let rest = source;
  for (const node of parse(source).statements.toReversed()) {
    if (!isVariableStatement(node) || node.modifiers || !(node.declarationList.flags & NodeFlags.Const)) continue;
    const [{ name, initializer }, ...others] = node.declarationList.declarations;
    if (others.length || !initializer || !isNumericLiteral(initializer) || initializer.getText().length > 9) continue;
    define[name.text] = initializer.text;
    rest = rest.slice(0, node.getStart()) + rest.slice(node.end);
  }
  return { rest, define };
}

/**
 * Compiles src/ with names for the labels in its `sources`, and leaves libraries as they are. Bundles that share
 * objects or messages must be given the same names. Only the command line prints the options' help.
 */
export function ownSources(sources: Map<string, string>, names: Record<string, string>, keepsHelp: boolean): Plugin {
  const settings = {
    loader: "ts",
    target: "es2022",
    mangleProps: /\w\$\d+$/,
    mangleCache: names,
    // A field is then written once, where it is first assigned.
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  } as const;
  return {
    name: "own-sources",
    setup(plugin) {
      plugin.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (!relative(".", path).startsWith(`src${sep}`)) return undefined;
        const source = sources.get(path) ?? readFileSync(path, "utf8");
        const wanted = !keepsHelp && path.endsWith(`${sep}options.ts`) ? source.replace(HELP_TEXT, "") : source;
        const { rest, define } = extractNumbers(wanted);
        const { code } = await transform(rest, { ...settings, define: { ...ALIASES, ...define }, sourcefile: path });
        return { contents: code + ALIAS_IMPORT };
      });
    },
  };
}

// What the build changes in our own source before bundling it.
import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { type Plugin, transform } from "esbuild";
import * as ts from "typescript/ast";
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
    if (!ts.isVariableStatement(node) || node.modifiers || !(node.declarationList.flags & ts.NodeFlags.Const)) continue;
    const [{ name, initializer }, ...others] = node.declarationList.declarations;
    if (others.length || !initializer || !ts.isNumericLiteral(initializer) || initializer.getText().length > 9)
      continue;
    define[name.text] = initializer.text;
    rest = rest.slice(0, node.getStart()) + rest.slice(node.end);
  }
  return { rest, define };
}

/**
 * A node's text with each template as a sum of strings, so that gzip sees one way to write a message and not two.
 * They differ only for an object with a `valueOf` of its own, and users' values go through `quote`.
 */
export function withoutTemplates(node: ts.Node): string {
  if (ts.isTemplateExpression(node) && !ts.isTaggedTemplateExpression(node.parent)) {
    const quoted = ({ text }: ts.Node): string[] => (text ? [JSON.stringify(text)] : []);
    const terms = node.templateSpans.flatMap((span) => [
      `(${withoutTemplates(span.expression)})`,
      ...quoted(span.literal),
    ]);
    // One of the first two terms must be a string, or numbers would be added.
    const first = node.head.text || !node.templateSpans[0].literal.text ? [JSON.stringify(node.head.text)] : [];
    return ` (${[...first, ...terms].join(" + ")})`;
  }
  const source = node.getSourceFile().text;
  let [text, position] = ["", node.pos];
  node.forEachChild((child) => {
    if (!source.slice(child.pos, child.end).includes("`")) return;
    text += source.slice(position, child.pos) + withoutTemplates(child);
    position = child.end;
  });
  return text + source.slice(position, node.end);
}

/**
 * Compiles src/ with names for the labels in its `sources`, and leaves libraries as they are. Bundles that share
 * objects or messages must be given the same names. Only the command line prints the options' help.
 */
export function ownSources(
  sources: Map<string, string>,
  names: Record<string, string>,
  { keepsHelp }: { keepsHelp: boolean },
): Plugin {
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
        const { rest, define } = extractNumbers(withoutTemplates(parse(wanted)));
        const { code } = await transform(rest, { ...settings, define: { ...ALIASES, ...define }, sourcefile: path });
        return { contents: code + ALIAS_IMPORT };
      });
    },
  };
}

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTool } from "./tool.js";

const TYPES = "dist/types";

/** The options' types derive from valibot's, and the package has no dependencies, so it carries a copy of those. */
function includeValibot(): void {
  for (const name of readdirSync(TYPES, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    const copy = `./${"../".repeat(name.split(/[\\/]/).length - 1)}valibot.js`;
    writeFileSync(join(TYPES, name), readFileSync(join(TYPES, name), "utf8").replaceAll('"valibot"', `"${copy}"`));
  }
  const declarations = readFileSync("node_modules/valibot/dist/index.d.mts", "utf8");
  writeFileSync(join(TYPES, "valibot.d.ts"), declarations.replace(/^\s*(\/\*\*[\s\S]*?\*\/|\/\/#.*)\n/gm, ""));
}

export async function writeDeclarations(): Promise<void> {
  await runTool("typescript", "tsc", "--project", "tsconfig.build.json");
  includeValibot();
}

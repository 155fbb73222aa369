import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** The text of each source file, by its path within src/. */
export const sources = new Map(
  readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => /(?<!\.d)\.ts$/.test(path))
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(`src/${path}`, "utf8")]),
);

/** The source file behind each entry of the package. */
export const entries: Record<string, string> = Object.fromEntries(
  Object.entries<{ types?: string }>(JSON.parse(readFileSync("package.json", "utf8")).exports).flatMap(
    ([path, { types }]) => (types ? [[`fastlogit${path.slice(1)}`, types.replace(/^.*types\/|d\.(?=ts$)/g, "")]] : []),
  ),
);

/** The source file that a specifier names, unless it names a library or an asset. */
export function resolve(importer: string, specifier: string): string | undefined {
  if (!specifier.startsWith(".")) return entries[specifier];
  return specifier.endsWith(".js") ? posix.join(importer, "..", specifier.replace(/js$/, "ts")) : undefined;
}

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { entries, resolve, sources } from "./sources.js";

/** The layers, from the bottom up, as the manual lists them. */
const table = readFileSync("docs/architecture.md", "utf8").split("## Layers")[1].split("\n## ")[0];
const LAYERS = [...table.matchAll(/^\| `([\w/*.]+)`/gm)].map(([, name]) => name);

/** The entries of the package are the files at the top. */
function layerOf(file: string): string {
  if (!file.includes("/")) return "*.ts";
  return LAYERS.find((layer) => file.startsWith(`${layer}/`)) ?? file;
}

const IMPORT = /^(?:import|export) (?:type )?(?:[\w\s{},*]+ from )?"(.+)";|\bimport\("(.+?)"\)/gm;

const imports = [...sources].flatMap(([file, text]) =>
  [...text.matchAll(IMPORT)].flatMap(([, plain, dynamic]) => {
    const target = resolve(file, plain ?? dynamic);
    return target ? [{ file, target }] : [];
  }),
);

test("the manual lists every folder", () => {
  expect([...new Set([...sources.keys()].map(layerOf))].sort()).toEqual(LAYERS.toSorted());
});

test("no file imports from a higher layer", () => {
  const heightOf = (file: string): number => LAYERS.indexOf(layerOf(file));
  expect(imports.length).toBeGreaterThan(sources.size);
  expect(imports.filter(({ file, target }) => heightOf(target) > heightOf(file))).toEqual([]);
});

test("the page imports only the package's entries and `shell`", () => {
  const isAllowed = (target: string): boolean =>
    Object.values(entries).includes(target) || ["page", "shell"].includes(layerOf(target));
  expect(imports.filter(({ file, target }) => layerOf(file) === "page" && !isAllowed(target))).toEqual([]);
});

test("no file imports itself by way of others, even for a type", () => {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const one of imports) if (one.file === file) visit(one.target, [...path, file]);
  };
  for (const file of sources.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

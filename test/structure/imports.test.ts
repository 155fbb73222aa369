import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { entries, resolve, sources } from "./sources.js";

const UNDER_MODELS = "scoring tables wasm linalg matrix families formula objectives solvers inference".split(" ");

/** The layers of docs/architecture.md, from the bottom, with what each may import besides `core`. */
const LAYERS: Record<string, string[]> = {
  core: [],
  scoring: [],
  tables: [],
  shell: [],
  io: ["shell"],
  wasm: [],
  linalg: ["wasm"],
  matrix: ["linalg", "wasm"],
  families: ["scoring", "wasm"],
  formula: ["matrix", "scoring"],
  objectives: ["families", "matrix", "scoring", "wasm"],
  solvers: ["objectives", "families", "matrix", "linalg", "wasm"],
  inference: ["solvers", "objectives", "families", "matrix", "linalg", "scoring"],
  models: UNDER_MODELS,
  learner: ["formula", "scoring", "models"],
  plot: ["models", "tables"],
  report: ["plot", "models", "tables", "inference", "formula", "scoring"],
  "predict.ts": ["scoring"],
  "index.ts": ["models", "learner", "scoring"],
  cli: ["index.ts", "report", "models", "formula", "matrix", "io", "shell", "tables"],
  entries: ["index.ts", "cli", "report", "wasm"],
};

const layerOf = (file: string): string => file.split("/")[0];

const IMPORT = /^(?:import|export) (type )?(?:[\w\s{},*]+ from )?"(.+)";|\bimport\("(.+?)"\)/gm;

const imports = [...sources].flatMap(([file, text]) =>
  [...text.matchAll(IMPORT)].flatMap(([, type, plain, dynamic]) => {
    const target = resolve(file, plain ?? dynamic);
    return target ? [{ file, target, isTypeOnly: Boolean(type) }] : [];
  }),
);

test("every folder is a layer, in the order that the manual gives", () => {
  const names = [...Object.keys(LAYERS), "page"];
  expect([...new Set([...sources.keys()].map(layerOf))].sort()).toEqual(names.toSorted());
  const table = readFileSync("docs/architecture.md", "utf8").split("## Layers")[1].split("\n## ")[0];
  const listed = [...table.matchAll(/^\| `(\w+)`/gm)].map(([, name]) => name);
  for (const [index, layer] of listed.entries()) {
    expect(names).toContain(layer);
    const below = listed.slice(index).filter((name) => imports.some((one) => crosses(one, layer, name)));
    expect(below, layer).toEqual([]);
  }
});

function crosses({ file, target }: { file: string; target: string }, from: string, to: string): boolean {
  return from !== to && layerOf(file) === from && layerOf(target) === to;
}

test("a layer imports only what it may, and the page only the package's entries and `shell`", () => {
  const isAllowed = ({ file, target }: { file: string; target: string }): boolean =>
    layerOf(file) === layerOf(target) ||
    (layerOf(file) === "page"
      ? Object.values(entries).includes(target) || layerOf(target) === "shell"
      : ["core", ...LAYERS[layerOf(file)]].includes(layerOf(target)));
  expect(imports.length).toBeGreaterThan(sources.size);
  expect(imports.filter((one) => !isAllowed(one))).toEqual([]);
});

test("no file loads itself by way of others", () => {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const one of imports) if (one.file === file && !one.isTypeOnly) visit(one.target, [...path, file]);
  };
  for (const file of sources.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

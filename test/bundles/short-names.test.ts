// The type checker is a second judge of the renaming: a value that passes between families unseen no longer fits.
import { spawnSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";
import { isPropertySignatureDeclaration } from "typescript/ast";
import { afterAll, expect, test } from "vitest";
import { LIBRARY } from "../../scripts/bundles.js";
import { labelled } from "../../scripts/labels.js";
import { namesFor } from "../../scripts/naming.js";
import { closeTypescript, nodesOf, parse } from "../../scripts/syntax.js";

const FOLDER = "build/labelled";

afterAll(closeTypescript);

/** A missing optional property is no error, so each is made to refuse its namesakes of other families. */
function withStrictOptions(source: string, labels: string[]): string {
  const optional = nodesOf(parse(source)).filter((node) => isPropertySignatureDeclaration(node) && node.postfixToken);
  return optional.reduceRight((text, node) => {
    const [name] = node.name.text?.split("$") ?? [];
    if (!/^\w+$/.test(name ?? "")) return text;
    const spellings = [name, ...labels.filter((label) => label.startsWith(`${name}$`))];
    const refusals = spellings.filter((other) => other !== node.name.text).map((other) => `${other}?: never; `);
    return text.slice(0, node.getStart()) + refusals.join("") + text.slice(node.getStart());
  }, source);
}

function typeErrors(sources: Map<string, string>, labels: string[]): string {
  rmSync(FOLDER, { recursive: true, force: true });
  for (const path of ["src", "tsconfig.json", "package.json"]) cpSync(path, join(FOLDER, path), { recursive: true });
  for (const [path, source] of sources)
    writeFileSync(join(FOLDER, relative(".", path)), withStrictOptions(source, labels));
  const command = ["node_modules/typescript/bin/tsc", "--noEmit", "--project", FOLDER];
  const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  return stdout + stderr;
}

test("the source has no type error once its properties are labelled by family", () => {
  const { sources, families } = labelled("tsconfig.json", Object.values(LIBRARY.entryPoints));
  expect(
    typeErrors(
      sources,
      families.flatMap(({ labels }) => labels),
    ),
  ).toBe("");
});

test("a flow into an optional property of another family would be noticed", () => {
  const source = `const data = { kept: 1, weights$1: 2 };
    export const taken: { kept: number; weights$2?: number } = data;`;
  expect(typeErrors(new Map([["src/missed.ts", source]]), ["weights$1", "weights$2"])).toMatch(/missed.*TS2322/);
});

test("a renamed program gives the same result, and shortens a namesake of a public property", () => {
  const entry = "test/bundles/families/entry.ts";
  const { sources, families } = labelled("test/bundles/families/tsconfig.json", [entry]);
  const settings = { loader: "ts", format: "iife", globalName: "entry", mangleProps: /\$\d+$/ } as const;
  const [source] = sources.values();
  const { code } = transformSync(source, { ...settings, mangleCache: namesFor(families, source) });
  expect(runInNewContext(`${code};entry.run(true)`)).toEqual({ rows: [6, 2, 3, 5, 7, 8, 9, 11] });
  expect(code.match(/\.rows\b|\brows:/g)).toEqual(["rows:"]);
});

test("names are distinct and free in their family, and alike where the code around them is", () => {
  const families = [
    { labels: ["size$0", "load$0"], taken: new Set(["e"]) },
    { labels: ["size$1", "load$1"], taken: new Set<string>() },
  ];
  const code = `${"x.size$0+1;x.size$1+1;".repeat(3)}${"f(y.load$0());".repeat(5)}f(y.load$1());`;
  const names = namesFor(families, code);
  expect(new Set(["e", names.size$0, names.load$0]).size).toBe(3);
  expect([names.size$1, names.load$1]).toEqual([names.size$0, names.load$0]);
});

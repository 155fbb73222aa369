// Each type of options that a program can pass is exported, explains its fields, and stands in the manual.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { entries, sources } from "./sources.js";

const INTERFACE = /^export interface (\w+)(?:<.*?>)?(?: extends (.*?))? \{(?:\}|(\n[\s\S]*?)^\})/gm;
const FIELD = /(\*\/)?\n {2}(?:readonly )?(\w+)\??:/g;

const interfaces = new Map(
  [...sources.values()].flatMap((text) =>
    [...text.matchAll(INTERFACE)].map(([, name, bases = "", body = ""]) => [name, { bases, body }]),
  ),
);
const entryText = [...Object.values(entries), "api/index.ts"].map((file) => sources.get(file)).join("\n");
const isExported = (name) => new RegExp(`^export [^;]*\\b${name}\\b[^;]* from`, "m").test(entryText);

/** The types whose options are checked at run time. */
const checked = new Set(
  [...sources.values()].flatMap((text) =>
    [...text.matchAll(/const \w+: Declarations<(\w+)> =/g)].map(([, name]) => name),
  ),
);
const withBases = (name) => [
  name,
  ...(interfaces.get(name).bases.match(/\w+/g) ?? []).filter((base) => /Options$/.test(base)).flatMap(withBases),
];
const exported = [...interfaces.keys()].filter(
  (name) => (checked.has(name) || /Options$/.test(name)) && isExported(name),
);
const reachable = new Set(exported.flatMap(withBases));
const fieldsOf = (name) => [...interfaces.get(name).body.matchAll(FIELD)];

test("every type of checked options is exported, or is part of one that is", () => {
  expect(checked.size).toBeGreaterThan(20);
  expect([...checked].filter((name) => !reachable.has(name))).toEqual([]);
});

test("every field has a doc comment", () => {
  expect(fieldsOf("FitOptions").length).toBeGreaterThan(40);
  const bare = [...reachable].flatMap((name) =>
    fieldsOf(name).flatMap(([, comment, key]) => (comment ? [] : `${name}.${key}`)),
  );
  expect(bare).toEqual([]);
});

test("every option is in options.md", () => {
  const manual = readFileSync("docs/options.md", "utf8");
  const absent = [...reachable].flatMap((name) =>
    fieldsOf(name).flatMap(([, , key]) => (new RegExp(`\`(cv\\.)?${key}\``).test(manual) ? [] : `${name}.${key}`)),
  );
  expect(absent).toEqual([]);
});

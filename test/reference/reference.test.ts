import { expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import cases from "./cases.json";

const rowName = ({ term, outcome }) => [term, outcome].filter((part) => part !== undefined).join(" / ");

/** One line for each part of `want` that `got` lacks or gets wrong. */
function differences(got, want, place, tolerance) {
  const unless = (isRight) => (isRight ? [] : [`${place} is ${JSON.stringify(got)}, not ${JSON.stringify(want)}`]);
  if (typeof want === "number") {
    const allowed = (place.endsWith(".p") ? 100 : 1) * tolerance * Math.max(Math.abs(want), 1e-3);
    return unless(typeof got === "number" && Math.abs(got - want) <= allowed);
  }
  if (typeof want !== "object" || got === undefined) return unless(got === want);
  if (!Array.isArray(want)) {
    return Object.keys(want).flatMap((key) => differences(got[key], want[key], `${place}.${key}`, tolerance));
  }
  if (typeof want[0] !== "object") {
    const text = (values) => (place.endsWith(".levels") ? values : values.toSorted()).join("\n");
    return unless(text(got) === text(want));
  }
  return want.flatMap(({ term, outcome, ...numbers }) => {
    const name = rowName({ term, outcome });
    const row = got.find((other) => rowName(other) === name);
    return differences(row, numbers, `${place}[${name}]`, tolerance);
  });
}

test.each(cases)("$name", async ({ data, formula, options, tolerance, expect: want }) => {
  const model = await fit(formula, await readTable(data), options);
  expect(differences(model.summary(), want, "summary", tolerance)).toEqual([]);
});

// The kernels' mean predictions agree with those of the scorer, for every family and link.
import { expect, test } from "vitest";
import { type FitOptions, fit, margins } from "../../src/index.js";
import { draws, expectClose, times } from "../fit/support.js";

const { uniform, normal, below } = draws(11);
const rows = times(151, () => {
  const [x, z, g] = [normal(), 1 + uniform(), "abc"[below(3)]];
  const v = x + Number(g === "b") + 1.5 * normal();
  return { x, z, g, v, y: Number(v > 0), r: Number(v > -1) + Number(v > 0) + Number(v > 1.5) };
});

test.each<[string, FitOptions]>([
  ["v", {}],
  ["y", {}],
  ["y", { link: "cloglog" }],
  ["y", { link: "cauchit" }],
  ["r", { model: "poisson" }],
  ["r", { model: "multinomial" }],
  ["r", { model: "ordinal", link: "loglog" }],
  ["r", { model: "ordinal", link: "probit", scale: "x" }],
])("the mean effects on %s with %o", async (outcome, options) => {
  const model = await fit(`${outcome} ~ x + g * log(z)`, rows, { ...options, marginalEffects: true });
  const meansWith = (change: (row: (typeof rows)[number]) => object): number[] => {
    const changed = rows.map((row) => ({ ...row, ...change(row) }));
    const predictions = model.levels?.length
      ? (model.predictProba(changed) as number[][]).map((each) => (each.length === 2 ? [each[1]] : each))
      : (model.predict(changed) as number[]).map((mean) => [mean]);
    return predictions[0].map((_, c) => predictions.reduce((total, each) => total + each[c], 0) / rows.length);
  };
  const effects = model.summary().marginalEffects ?? [];
  const found = (name: string) => effects.filter(({ term }) => term === name).map(({ estimate }) => estimate);

  for (const name of ["x", "z"] as const) {
    const [before, after] = [-1e-5, 1e-5].map((step) => meansWith((row) => ({ [name]: row[name] + step })));
    expectClose(
      found(name),
      after.map((mean, c) => (mean - before[c]) / 2e-5),
      1e-6,
    );
  }
  const [reference, other] = ["a", "c"].map((g) => meansWith(() => ({ g })));
  expectClose(
    found("g[c]"),
    other.map((mean, c) => mean - reference[c]),
    1e-9,
  );
  const { levels } = await margins(model, rows, { over: "g", at: ["c"] });
  expectClose(
    levels.map(({ estimate }) => estimate),
    other,
    1e-9,
  );
  expect(effects.every(({ se = 0 }) => se > 0)).toBe(true);
});

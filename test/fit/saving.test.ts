import { describe, expect, test } from "vitest";
import { FastlogitError, type FitOptions, fit, loadModel } from "../../src/index.js";
import { expectRefusal, KINDS, type Kind, simulate, table } from "./support.js";

function rowsOf(kind: Kind) {
  return table(simulate(kind, 90, 2)).map((row, i) => ({ ...row, twin: 2 * row.x1, g: "abc"[i % 3], w: 1 + (i % 2) }));
}

/** Each copy of some JSON in which one value, at any depth, is another. */
function* damaged(value: unknown, path = ""): Generator<[string, unknown]> {
  if (typeof value !== "object" || !value) return;
  for (const [key, own] of Object.entries(value).slice(0, Array.isArray(value) ? 1 : undefined)) {
    const swaps = [undefined, null, "text", -1, [], {}].map((other): [string, unknown] => [
      `${path}.${key} = ${JSON.stringify(other)}`,
      other,
    ]);
    for (const [place, other] of [...swaps, ...damaged(own, `${path}.${key}`)])
      yield [place, Array.isArray(value) ? value.with(0, other) : { ...value, [key]: other }];
  }
}

describe.each(KINDS)("%s", (model) => {
  const rows = rowsOf(model);

  test.each<FitOptions>([
    { trace: "epoch" },
    { style: "spss", weights: "w", weightKind: "frequency", labels: { g: { a: "first" } } },
    { l1: "auto" },
    { solver: "sgd", epochs: 2, trace: "update" },
  ])("a model with %j comes back whole", async (options) => {
    const fitted = await fit("y ~ poly(x2, 2) + x1 * g + twin", rows, { model, ...options });
    for (const loaded of [loadModel(JSON.stringify(fitted)), loadModel(fitted.toJSON())]) {
      expect(loaded.summary()).toEqual(fitted.summary());
      expect(String(loaded)).toBe(String(fitted));
      expect(loaded.trace).toEqual(fitted.trace);
      expect(loaded.predictScores(rows)).toEqual(fitted.predictScores(rows));
      expect(loaded.toJSON()).toEqual(fitted.toJSON());
    }
    expect(String(fitted)).not.toMatch(/NaN|undefined|Infinity/);
  });

  test.each<FitOptions>([{ weights: "w", weightKind: "frequency" }, { style: "spss" }, { l2: "auto" }])(
    "a damaged model with %j is refused, or else still works",
    async (options) => {
      const fitted = await fit("y ~ x1 + g + twin", rows, { model, ...options });
      const faults: string[] = [];
      for (const [place, saved] of damaged(JSON.parse(JSON.stringify(fitted)))) {
        let isLoaded = false;
        try {
          const loaded = loadModel(JSON.stringify(saved));
          isLoaded = true;
          if (/NaN|undefined|\[object/.test(String(loaded))) faults.push(`${place}: prints nonsense`);
        } catch (error) {
          if (isLoaded || !(error instanceof FastlogitError)) faults.push(`${place}: ${error}`);
        }
      }
      expect(faults.join("\n")).toBe("");
    },
  );
});

test.each(["", "{", "null", "[]", '{"format":1}'])("the text %j is refused", (text) =>
  expectRefusal(() => loadModel(text), "invalid-model", /saved model/),
);

test("standard errors that do not match the parameters are refused", async () => {
  const saved = (await fit(simulate("binary", 50, 2))).toJSON();
  for (const errors of [[1], [1, -1, 1]])
    await expectRefusal(() => loadModel({ ...saved, errors }), "invalid-model", /errors/);
});

test("a summary that names another event or base than the parameters have is refused", async () => {
  for (const [kind, change] of [
    ["binary", { positive: 0 }],
    ["multinomial", { base: "none" }],
  ] as const) {
    const saved = (await fit(simulate(kind, 50, 2), { model: kind })).toJSON();
    const summary = { ...saved.summary, ...change };
    await expectRefusal(() => loadModel({ ...saved, summary }), "invalid-model", /summary/);
  }
});

test("changing a summary or a saved copy leaves the model as it was", async () => {
  const model = await fit("y ~ x1 + g", rowsOf("binary"));
  const before = JSON.stringify(model);
  model.summary().levels?.reverse();
  model.toJSON().summary.warnings.length = 0;
  expect(JSON.stringify(model)).toBe(before);
});

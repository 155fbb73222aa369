// The event, the base outcome and the reference levels change how a model is stated, not what it predicts.
import { expect, test } from "vitest";
import { evaluate, fit } from "../../src/index.js";
import { expectClose, numbersOf, simulate } from "./support.js";

function rowsOf(kind: "binary" | "multinomial") {
  const { x, y } = simulate(kind, 150, 1);
  return x.map(([value], i) => ({ x: value, g: "abc"[i % 3], y: "pqr"[y[i]] }));
}

test("another event turns the signs, and nothing else", async () => {
  const rows = rowsOf("binary");
  const [last, first] = [await fit("y ~ x + g", rows), await fit("y ~ x + g", rows, { positive: "p" })];
  expectClose(
    numbersOf(first),
    numbersOf(last).map((value) => -value),
    1e-10,
  );
  expectClose(first.predictProba(rows).flat(), last.predictProba(rows).flat(), 1e-10);
  const { levels, counts, classification, auc } = last.summary();
  expect(first.summary()).toMatchObject({ positive: "p", levels, counts, classification });
  expectClose([first.summary().auc, evaluate(first, rows).auc], [auc, auc], 1e-12);
});

test("the other event under cloglog is the loglog model", async () => {
  const rows = rowsOf("binary");
  const turned = await fit("y ~ x", rows, { link: "cloglog", positive: "p" });
  const loglog = await fit("y ~ x", rows, { link: "loglog" });
  expectClose(turned.predictProba(rows).flat(), loglog.predictProba(rows).flat(), 1e-10);
});

test.each([
  [{ reference: "last" }, "r", "c"],
  [{ style: "spss" }, "r", "c"],
  [{ reference: { y: "q" } }, "q", "a"],
  [{ reference: { g: "b" } }, "p", "b"],
  [{ reference: { g: "b" }, style: "spss" }, "r", "b"],
] as const)("%j makes %s the base and %s the reference", async (options, base, reference) => {
  const rows = rowsOf("multinomial");
  const [plain, model] = [await fit("y ~ x + g", rows), await fit("y ~ x + g", rows, options)];
  expect(model.summary()).toMatchObject({ base, factors: [{ reference }] });
  expect(model.intercepts[model.levels.indexOf(base)]).toBe(0);
  expectClose(model.predictProba(rows).flat(), plain.predictProba(rows).flat(), 1e-10);
  const statistics = (of: typeof model) => of.summary().termTests?.map(({ statistic }) => statistic) ?? [];
  expectClose(statistics(model), statistics(plain), 1e-8);
});

test("a factor that reference does not name keeps the default of SPSS's style", async () => {
  const model = await fit("y ~ x + g", rowsOf("multinomial"), { style: "spss", reference: { y: "q" } });
  expect(model.summary()).toMatchObject({ base: "q", factors: [{ reference: "c" }] });
});

import { describe, expect, it } from "vitest";
import { chiSquareTail } from "../../src/core/distributions.js";
import { compareModels, evaluate, fit, loadModel, margins, validate } from "../../src/index.js";
import { expectClose, expectRefusal } from "../fit/support.js";
import { groupedRows } from "./support.js";

const rows = groupedRows(40, () => 6, 0.8).map((row) => ({ ...row, half: row.site % 2, n: row.count + 2 }));

describe("the questions that follow a fit", () => {
  it("compare matched models only with each other, and give them no probabilities", async () => {
    const [small, large] = [await fit("y ~ x + strata(id)", rows), await fit("y ~ x + kind + strata(id)", rows)];
    expectClose([compareModels(small, large).p], [large.summary().termTests?.[1].p], 1e-7);
    const contrast = large.contrast({ x: 0, kind: "b" }, { x: 0, kind: "a" });
    expectClose([contrast.se], [large.summary().coefficients[1].se], 1e-9);
    await expectRefusal(
      async () => compareModels(small, await fit("y ~ x", rows)),
      "invalid-data",
      /same matched sets/,
    );
    await expectRefusal(() => large.predictInterval(rows), "invalid-option", /no probabilities/);
    await expectRefusal(() => margins(large, rows, { over: "kind" }), "invalid-option", /no probabilities/);
  });

  it("test a random intercept at its boundary, and give intervals for a typical group", async () => {
    const [plain, mixed] = [await fit("y ~ x", rows), await fit("y ~ x + (1 | id)", rows)];
    expect(compareModels(plain, mixed).p).toBeCloseTo(Number(mixed.summary().random?.test?.p), 7);
    const { statistic = NaN, df, p } = compareModels(await fit("y ~ 1", rows), mixed);
    expect([df, p]).toEqual([2, (chiSquareTail(statistic, 2) + chiSquareTail(statistic, 1)) / 2]);
    expect(compareModels(mixed, await fit("y ~ x + kind", rows)).p).toBeUndefined();
    const [{ lower }] = mixed.predictInterval([{ x: 0, id: "new" }]) as { lower: number }[];
    expectClose([Math.log(lower / (1 - lower))], [mixed.summary().coefficients[0].lower], 1e-9);
    await expectRefusal(() => mixed.predictInterval(rows), "invalid-data", /known group/);
    await expectRefusal(() => margins(mixed, rows, { over: "x" }), "invalid-option", /not supported/);
  });

  it("use a survey's degrees of freedom", async () => {
    const design = { cluster: "site", surveyStrata: "half" };
    const [small, large] = [await fit("y ~ x", rows, design), await fit("y ~ x + kind", rows, design)];
    expect(compareModels(small, large)).toMatchObject({ method: "wald", dfResidual: 35 });
    expect(large.test(["kind"]).dfResidual).toBe(35);
  });

  it("validate trials, and refuse to resample the other designs", async () => {
    const { apparent } = await validate("cbind(count, n - count) ~ x", rows, { resamples: 3 });
    expectClose([apparent.auc], [(await fit("cbind(count, n - count) ~ x", rows)).summary().auc], 1e-9);
    for (const term of ["strata(id)", "(1 | id)"])
      await expectRefusal(() => validate(`y ~ x + ${term}`, rows), "invalid-option", /bootstrap is not supported/);
    await expectRefusal(() => validate("y ~ x", rows, { surveyStrata: "half" }), "invalid-option", /the bootstrap/);
  });

  it("average over the trials of cbind()", async () => {
    const repeated = rows.flatMap((row) =>
      Array.from({ length: row.n }, (_, k) => ({ ...row, y: Number(k < row.count) })),
    );
    const meansOf = async (formula: string, table: typeof rows) =>
      (await margins(await fit(formula, table), table, { over: "kind" })).levels.flatMap(({ estimate, se }) => [
        estimate,
        se,
      ]);
    expectClose(
      await meansOf("cbind(count, n - count) ~ x + kind", rows),
      await meansOf("y ~ x + kind", repeated),
      1e-7,
    );
  });
});

describe("a compact model keeps its design", () => {
  it.each([
    ["y ~ x", { cluster: "id" }],
    ["y ~ x + (1 | id)", {}],
    ["y ~ x", { cluster: "id", surveyStrata: "half" }],
  ])("%s with %j", async (formula, options) => {
    const model = await fit(formula, rows, options);
    const compact = loadModel(JSON.stringify(model.compact()));
    expect(evaluate(compact, rows)).toEqual(evaluate(model, rows));
    expect(String(compact)).toBe(String(model.compact()));
    expect(String(compact)).not.toMatch(/NaN|undefined|Standard errors are|95%/);
  });

  it("of matched sets", async () => {
    const model = await fit("y ~ x + strata(id)", rows);
    expect(String(loadModel(JSON.stringify(model.compact())))).toMatch(/Matched sets/);
  });
});

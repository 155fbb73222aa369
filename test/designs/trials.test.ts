import { describe, expect, it } from "vitest";
import { createLearner, crossValidate, evaluate, fit, loadModel } from "../../src/index.js";
import { reportHtml } from "../../src/report.js";
import { draws, errorsOf, expectClose, expectRefusal, times } from "../fit/support.js";
import { logistic, valuesOf } from "./support.js";

const { uniform } = draws(3);
const table = times(24, (k) => {
  const [dose, sex, n] = [k >> 1, "fm"[k % 2], k === 5 ? 0 : 10 + k];
  const dead = times(n, () => uniform() < logistic(0.6 * dose - 3.5 + (k % 2))).filter(Boolean).length;
  return { dose, sex, n, dead };
});
const repeated = table.flatMap((row) => times(row.n, (k) => ({ ...row, y: Number(k < row.dead) })));
const FORMULA = "cbind(dead, n - dead) ~ poly(dose, 2) + sex";

describe("cbind(events, others)", () => {
  it.each([{}, { link: "probit" }, { firth: true }, { covariance: "hc1" }, { l2: "auto" }] as const)(
    "equals the repeated rows with %o",
    async (options) => {
      const [grouped, single] = [
        await fit(FORMULA, table, options),
        await fit("y ~ poly(dose, 2) + sex", repeated, options),
      ];
      expectClose(valuesOf(grouped), valuesOf(single), 1e-6);
      if (!("l2" in options)) expectClose(errorsOf(grouped), errorsOf(single), 1e-6);
      expect(grouped.summary()).toMatchObject({ trials: repeated.length, cases: { used: 24, dropped: 0 } });
    },
  );

  it("is evaluated, reported and saved as those rows are", async () => {
    const model = loadModel(JSON.stringify(await fit(FORMULA, table)));
    const single = await fit("y ~ poly(dose, 2) + sex", repeated);
    const [got, want] = [evaluate(model, [...table, { dose: 1, sex: "f", n: 3 }]), evaluate(single, repeated)];
    expect(got).toMatchObject({ confusion: want.confusion, cases: { used: 24, dropped: 1 } });
    expectClose([got.auc, got.logLoss], [want.auc, want.logLoss], 1e-8);
    expect(model.toJSON().format).toBe(3);
    expect(String(model)).toMatch(new RegExp(`Trials +${repeated.length}`));
    expect(await reportHtml(model, table)).toContain("Crude");
  });

  it("gives one out-of-fold prediction for each row that has a trial", async () => {
    const { predictions } = await crossValidate(FORMULA, table, { l2: 1e-3 });
    const events = (predictions as number[][]).map(([, event]) => event);
    expect(events.flatMap((event, row) => (Number.isNaN(event) ? row : []))).toEqual([5]);
    expect(events[23]).toBeGreaterThan(0.8);
  });

  it("refuses what is no count, and what it is not built for", async () => {
    await expectRefusal(() => fit("cbind(dead, 3 - dead) ~ dose", table), "invalid-data", /number of others is -/);
    await expectRefusal(() => fit("cbind(dead / 2, n) ~ dose", table), "invalid-data", /whole numbers/);
    await expectRefusal(() => fit(FORMULA, table, { model: "linear" }), "invalid-option", /for a binary model/);
    await expectRefusal(() => fit(FORMULA, table, { weights: "dose" }), "invalid-option", /must be frequencies/);
    await expectRefusal(() => fit(FORMULA, () => [table]), "limit", /needs all rows at once/);
    await expectRefusal(async () => createLearner(await fit(FORMULA, table)), "invalid-option", /cbind/);
  });
});

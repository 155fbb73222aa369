import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.js";
import {
  CLASSIFIERS,
  errorsOf,
  expectClose,
  KINDS,
  meanGradient,
  numbersOf,
  simulate,
  times,
  total,
  warningsOf,
} from "./support.js";

describe.each(KINDS)("sampling weights in a %s model", (model) => {
  const data = { ...simulate(model, 60, 2), weights: times(60, (i) => 0.3 + (i % 5)) };

  // The sandwich is the sum of each row's squared influence, which is the derivative of the estimate by its log weight.
  test("give the errors of the infinitesimal jackknife", async () => {
    const estimates = async (i: number, factor: number): Promise<number[]> => {
      const weights = data.weights.with(i, data.weights[i] * factor);
      const { thresholds = [], coefficients } = (await fit({ ...data, weights }, { model })).summary();
      return [...thresholds, ...coefficients].map(({ estimate }) => estimate);
    };
    const influences: number[][] = [];
    for (let i = 0; i < 60; i++) {
      const [above, below] = [await estimates(i, 1.001), await estimates(i, 0.999)];
      influences.push(above.map((value, k) => (value - below[k]) / 0.002));
    }
    const want = influences[0].map((_, k) => Math.hypot(...influences.map((row) => row[k])));
    expectClose(errorsOf(await fit(data, { model })), want, 1e-6);
  });

  test("leave out the likelihood, and say so", async () => {
    const fitted = await fit(data, { model, inference: "full" });
    const { covariance, logLik, aic, tests, termTests } = fitted.summary();
    expect([covariance, logLik ?? aic ?? tests?.likelihoodRatio ?? tests?.f ?? termTests]).toEqual([
      "sandwich",
      undefined,
    ]);
    expect(warningsOf(fitted)).toEqual([]);
  });

  test.each([1e-200, 1e-3, 1234.567])("may be multiplied by %d", async (factor) => {
    const plain = await fit(data, { model });
    const scaled = await fit({ ...data, weights: data.weights.map((weight) => factor * weight) }, { model });
    expectClose([...numbersOf(scaled), ...errorsOf(scaled)], [...numbersOf(plain), ...errorsOf(plain)], 1e-9);
  });
});

describe.each(CLASSIFIERS)("class weights in a %s model", (model) => {
  const data = simulate(model, 120, 2, { shift: -1 });

  test("equal row weights, whichever level is the event", async () => {
    const weighted = await fit({ ...data, weights: data.y.map((y) => (y === 1 ? 3 : 1)) }, { model });
    for (const options of model === "binary" ? [{}, { positive: 0 }] : [{}]) {
      const fitted = await fit(data, { model, classWeights: { 1: 3 }, ...options });
      expectClose(fitted.predictProba(data.x).flat(), weighted.predictProba(data.x).flat(), 1e-9);
      expect(fitted.summary().inference).toBe("none");
    }
  });

  test("balance the levels' total weights", async () => {
    const weights = times(120, (i) => 1 + (i % 4));
    const fitted = await fit({ ...data, weights }, { model, classWeights: "balanced" });
    const share = (i: number) => weights[i] / total(weights.filter((_, k) => data.y[k] === data.y[i]));
    const pulls = meanGradient(model, fitted, { ...data, weights: times(120, share) });
    expectClose(
      pulls,
      pulls.map(() => 0),
      1e-10,
    );
  });
});

// Small tables on which a fit can go wrong: several maxima, flat directions, and separation beside shifted columns.
import { describe, expect, test } from "vitest";
import { evaluate, type FitOptions, fit } from "../../src/index.js";
import problems from "./delicate.json";
import flatClasses from "./flat-classes.json";
import { errorsOf, estimatesOf, expectClose, times, total, warningOf } from "./support.js";

const highestOf = (height: (at: number) => number, from: number, to: number): number =>
  Math.max(...times(401, (k) => height(from + ((to - from) * k) / 400)));

describe("several maxima", () => {
  test("cauchit reaches the one that R's clm does", async () => {
    const table = {
      x4: [0.16, 0.07, 0.011, -0.0048, 0.0037, 0.046, 0.0019, 0.049, 0.0064, 0.0041, -0.0051, 0.0076],
      x5: [9.9e-7, -0.0000012, 0.0000016, 8.3e-7, -2e-7, 6e-8, 5.2e-7, -1.6e-7, 5.2e-7, 0.0000013, 7.1e-7, -0.0000029],
      b: ["p", "p", "p", "p", "q", "r", "p", "p", "r", "q", "p", "p"],
      y: [0, 2, 0, 0, 1, 0, 0, 0, 2, 2, 2, 0],
      w: [1, 7, 2, 2, 7, 7, 1, 7, 2, 7, 3, 7],
    };
    const options = { model: "ordinal", link: "cauchit", weights: "w", weightKind: "frequency" } as const;
    const { status, logLik } = (await fit("y ~ x4 + x5 + b", table, options)).summary();
    expect(status).toBe("converged");
    expect(logLik).toBeCloseTo(-34.130063, 5);
  });

  test("cauchit reaches one that lies some standard errors from where the logit's estimate leads", async () => {
    const { formula, table, options } = problems.distantMaximum;
    // The likelihood of the estimates of R's clm.
    expect((await fit(formula, table, options)).summary().logLik).toBeGreaterThan(-14.7958949);
  });

  test("a cauchit profile limit takes the best intercept", async () => {
    const x = [33, -2, 3, 1, 0, -1, 2, -2, 1, -3, 2];
    const y = [0, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1];
    const { logLik, coefficients } = (await fit("y ~ x", { x, y }, { link: "cauchit", interval: "profile" })).summary();
    const slope = Number(coefficients[1].upper);
    const height = (intercept: number): number =>
      total(x.map((value, i) => Math.log(0.5 + ((2 * y[i] - 1) * Math.atan(intercept + slope * value)) / Math.PI)));
    expect(2 * (Number(logLik) - highestOf(height, -8, 8))).toBeCloseTo(3.8415, 2);
  });

  test.each([
    {
      where: "near the uncorrected one",
      x: [37, 2, 1, 0, 1, 3, -2, -2, 2, -2, 0, -3, -1, 3],
      y: [1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1],
      grid: { intercept: [-1, 2], slope: [-0.2, 0.9] },
    },
    {
      where: "beside far outliers",
      x: [-3, -159, -12, -3, -18, 1, 9, 2, -4, 73, -8, -4],
      y: [1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0],
      grid: { intercept: [-2, 2], slope: [-0.2, 3.8] },
    },
    {
      where: "of separated rows",
      x: [1, 1, 0, -2, -4, 0, 3, 9, 6, -4, 1, -2],
      y: [1, 1, 0, 0, 0, 0, 1, 1, 1, 0, 1, 0],
      grid: { intercept: [-2, 2], slope: [-0.2, 3.8] },
    },
  ])("Firth's estimate is the highest point of the penalised likelihood: $where", async ({ x, y, grid }) => {
    const height = (intercept: number, slope: number): number => {
      const p = x.map((value) => 1 / (1 + Math.exp(-intercept - slope * value)));
      const [s0, s1, s2] = times(3, (power) => total(x.map((value, i) => p[i] * (1 - p[i]) * value ** power)));
      return total(p.map((own, i) => Math.log(y[i] ? own : 1 - own))) + Math.log(s0 * s2 - s1 * s1) / 2;
    };
    const { intercepts, coefficients } = await fit("y ~ x", { x, y }, { firth: true });
    const best = highestOf(
      (slope) => highestOf((intercept) => height(intercept, slope), ...grid.intercept),
      ...grid.slope,
    );
    expect(height(intercepts[0], coefficients[0])).toBeGreaterThanOrEqual(best);
  });
});

describe("robust errors that cannot be had", () => {
  test("those of nearly flat terms are left out with a warning, and the others stay", async () => {
    const table = {
      x1: [
        -69000000, -70000000, -87000000, 12000000, -62000000, 380000000, 140000000, -27000000, -66000000, 85000000,
        110000000, 45000000, 100000000, -4300000, -68000000, -12000000, 260000000, -81000000, 500000000,
      ],
      x2: [
        0.062, 0.14, -0.13, 0.084, 0.22, -0.26, 0.062, -0.56, 0.37, 1.6, -1.6, -0.21, 0.13, 0.53, 0.041, 0.5, 0.05, 0.6,
        -1.5,
      ],
      a: ["p", "p", "s", "p", "p", "s", "r", "s", "p", "p", "p", "p", "r", "r", "p", "p", "p", "q", "s"],
      b: ["p", "r", "s", "q", "p", "p", "p", "p", "q", "q", "s", "r", "p", "s", "p", "p", "s", "p", "s"],
      y: [0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0],
    };
    const model = await fit("y ~ x1 + x2 + a + b + a:b", table, {
      link: "loglog",
      reference: "last",
      covariance: "hc0",
    });
    const given = estimatesOf(model.summary()).filter(({ se }) => se !== undefined);
    expect(given.map(({ term }) => term)).toEqual(["x1", "x2", "b[q]", "b[r]"]);
    expectClose([Number(given[0].se) * 1e8, given[1].se], [9.065, 8.4995], 1e-4);
    expect(warningOf(model, "left-out")).toMatch(/robust standard error of "a\[p\]"/);
  });

  test("one that is 0, since the rows' scores cancel, is left out by name", async () => {
    const { formula, table, options } = problems.cancellingScores;
    const model = await fit(formula, table, options);
    expect(errorsOf(model).filter(Boolean)).toHaveLength(3);
    expect(warningOf(model, "left-out")).toMatch(/robust standard error of "x1" .* next to 0/);
  });

  test("so is that of a mean whose rows are all alike", async () => {
    const table = { g: [..."aaabbb"], y: [0.1, 0.1, 0.1, 1, 2, 4] };
    const model = await fit("y ~ 0 + g", table, { model: "linear", covariance: "hc0" });
    expect(errorsOf(model).map(Boolean)).toEqual([false, true]);
    expect(warningOf(model, "left-out")).toMatch(/robust standard error of "g\[a\]"/);
  });

  test("a level with tiny sampling weights keeps its error", async () => {
    const table = { g: [..."aaaabbbb"], y: [0, 1, 0, 1, 0, 1, 0, 1], w: times(8, (i) => (i < 4 ? 1.5 : 1e-8)) };
    expectClose(errorsOf(await fit("y ~ g", table, { weights: "w" })), [1, Math.SQRT2], 1e-6);
  });

  test("hc1 with more parameters than cases says so", async () => {
    const table = { x: [1, 1, 1, 1, 2], y: [..."abcda"] };
    const model = await fit("y ~ x", table, { covariance: "hc1" });
    expect(new Set(errorsOf(model))).toEqual(new Set([undefined]));
    expect(warningOf(model, "left-out")).toMatch(/the cases are too few/);
  });
});

describe("separation beside a column that lies far from 0", () => {
  const table = { x: [9.991, 10, 9.994, 10.01, 9.998], a: [..."pqqpp"], y: [1, 1, 0, 1, 0] };
  const tied = { x: [9.991, 10.01, 9.998], y: [1, 1, 0] };

  test.each([
    {},
    { model: "multinomial" },
    { model: "ordinal" },
    { covariance: "hc0" },
    { link: "probit", information: "expected" },
  ] as const)("%j: the finite terms have the errors of the other rows alone", async (options) => {
    const errors = errorsOf(await fit("y ~ x * a", table, options)).filter((error) => error !== undefined);
    expectClose(errors, errorsOf(await fit("y ~ x", tied, options)), 1e-6);
  });

  test("they do so without an intercept too", async () => {
    const rows = { x: [1001, 998, 999, 1000, 1003, 1002, 999, 1001], a: [..."pppprrqq"], y: [0, 1, 0, 1, 0, 0, 1, 0] };
    const rest = { x: [1001, 998, 999, 1000, 999, 1001], a: [..."ppppqq"], y: [0, 1, 0, 1, 1, 0] };
    const options = { intercept: false, link: "loglog" } as const;
    const errors = errorsOf(await fit("y ~ x + a", rows, options)).filter((error) => error !== undefined);
    expectClose(errors, errorsOf(await fit("y ~ x + a", rest, options)), 1e-6);
  });

  describe("beside a level that is split perfectly", () => {
    const { formula, table: rows, options } = problems.vanishingScores;
    const rest = Object.fromEntries(
      Object.entries(rows).map(([name, cells]) => [name, cells.filter((_, i) => rows.a[i] !== "r")]),
    );
    const finiteRows = async (data, chosen) =>
      estimatesOf((await fit(formula, data, chosen)).summary()).filter(({ term }) => !term.includes("a[r]"));

    test("the finite terms keep their robust errors, though that level's scores vanish", async () => {
      const errorsIn = async (data) => (await finiteRows(data, { ...options, covariance: "hc0" })).map(({ se }) => se);
      expectClose(await errorsIn(rows), await errorsIn(rest), 1e-5);
    });

    test("they have the profile limits of the other rows alone", async () => {
      const limitsIn = async (data) =>
        (await finiteRows(data, { interval: "profile" })).flatMap(({ lower, upper }) => [lower, upper]);
      expectClose(await limitsIn(rows), await limitsIn(rest), 1e-4);
    });
  });

  test.each([
    {
      formula: "y ~ x1 + x4 + a",
      table: {
        x1: [3000, 2050, 4590, 3180, 2500],
        x4: [999, 1000, 1000, 1000, 999],
        a: ["p", "q", "p", "p", "p"],
        y: [0, 0, 1, 0, 1],
      },
      options: { intercept: false },
      separated: ["a[q]"],
    },
    {
      formula: "y ~ x2 + a",
      table: { x2: [10, 9.985, 10.02, 9.999], a: ["p", "p", "q", "p"], y: [3, 3, 2, 2] },
      options: { model: "multinomial", intercept: false },
      separated: ["a[q]"],
    },
    {
      formula: "y ~ x1 + a + b + x1:a",
      table: {
        x1: [
          100058000000, 100068000000, 100060000000, 100149000000, 99986000000, 100036000000, 99832100000, 100075000000,
          100032000000, 99899000000, 100094000000, 100040000000, 99916900000, 99906200000, 99830000000,
        ],
        a: ["p", "q", "p", "p", "p", "p", "q", "p", "s", "p", "p", "p", "p", "p", "p"],
        b: ["p", "p", "p", "q", "p", "p", "p", "p", "q", "p", "p", "p", "p", "p", "q"],
        y: [1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0],
        w: [
          1.40936, 1.97442, 0.963413, 1.72406, 2.2438, 0.996474, 1.47744, 3.10834, 3.25441, 1.32917, 1.6654, 1.15452,
          1.76779, 5.41028, 1.30393,
        ],
      },
      options: { link: "loglog", weights: "w", weightKind: "frequency" },
      separated: ["a[q]", "a[s]", "b[q]", "x1:a[q]"],
    },
    {
      formula: "y ~ x1 + x2",
      table: {
        x1: [3000, -1000, 2000, 3000, 3000],
        x2: [0.001001, 0.001001, 0.0009989, 0.0009997, 0.0009998],
        y: [2, 2, 3, 3, 0],
      },
      options: { model: "multinomial", intercept: false },
      separated: undefined,
    },
  ])("$formula: rows that only just overlap do not hide the answer", async ({ formula, table, options, separated }) => {
    const summary = (await fit(formula, table, options as FitOptions)).summary();
    expect([summary.status, summary.separated]).toEqual([separated ? "separated" : "converged", separated]);
  });
});

test("a separated cauchit fit ends within 1e-3 of the highest log-likelihood", async () => {
  const { status, logLik } = (await fit("y ~ a", { a: [..."qrr"], y: [0, 0, 1] }, { link: "cauchit" })).summary();
  expect(status).toBe("separated");
  expectClose([logLik], [Math.log(1 / 4)], 1e-3 / Math.log(4));
});

describe("the finite terms of a separated cauchit fit", () => {
  test("reach a maximum at least as high as that of R's glm", async () => {
    const { formula, table, options } = problems.otherOutliers;
    expect((await fit(formula, table, options)).summary().logLik).toBeGreaterThan(-10.4647025);
  });

  test("are those of the other rows alone, beside a level that a narrow gap splits", async () => {
    const { formula, table, options } = problems.narrowTail;
    const rest = Object.fromEntries(
      Object.entries(table).map(([name, cells]) => [name, cells.filter((_, i) => table.a[i] !== "r")]),
    );
    const finite = async (data) =>
      estimatesOf((await fit(formula, data, options)).summary()).flatMap(({ term, estimate }) =>
        term.includes("a[r]") ? [] : [estimate],
      );
    expectClose(await finite(table), await finite(rest), 1e-6);
  });

  test("are so beside a factor that is eliminated", async () => {
    const table = { x: times(3000, (i) => Math.sin(i * i)), g: times(3000, (i) => `g${i % 500}`) };
    const y = times(3000, (i) => Number(i % 500 === 7 || (i < 1000 ? i < 500 : table.x[i] > Math.cos(i * 1.7))));
    const slopeIn = async (keep: (i: number) => boolean) => {
      const rows = times(3000, (i) => ({ x: table.x[i], g: table.g[i], y: y[i] })).filter((_, i) => keep(i));
      const { status, coefficients } = (await fit("y ~ x + g", rows, { link: "cauchit", inference: "none" })).summary();
      return { status, slope: coefficients[1].estimate };
    };
    const [all, rest] = [await slopeIn(() => true), await slopeIn((i) => i % 500 !== 7)];
    expect([all.status, rest.status]).toEqual(["separated", "converged"]);
    expectClose([all.slope], [rest.slope], 1e-6);
  });
});

test("a separated model predicts with the likelihood that it reports", async () => {
  const model = await fit("y ~ x1 + x2 + a + x1:a", flatClasses, { model: "multinomial" });
  const { logLoss, cases } = evaluate(model, flatClasses);
  expect(-Number(logLoss) * cases.used).toBeCloseTo(Number(model.summary().logLik), 6);
});

test("classes that are split by a narrow gap diverge, beside a level in which they overlap", async () => {
  const { formula, table, options } = problems.narrowGap;
  const model = await fit(formula, table, options);
  expect(model.summary().status).toBe("separated");
  expect(errorsOf(model)).toEqual(times(8, () => undefined));
});

test("diverging terms are found among finite ones that are nearly flat, as by a linear program", async () => {
  const { formula, table, options } = problems.flatBesideOneSided;
  const { separated } = (await fit(formula, table, options)).summary();
  expect(new Set(separated)).toEqual(new Set(["a[q]", "a[r]", "a[s]", "b[q]", "a[q]:b[q]", "a[r]:b[q]", "a[s]:b[q]"]));
});

test("a profile limit is found after a refit far beyond it has stopped short", async () => {
  const { formula, table, options } = problems.farRefit;
  const { coefficients } = (await fit(formula, table, options)).summary();
  expect(coefficients.filter(({ lower, upper }) => lower === undefined || upper === undefined)).toEqual([]);
});

describe("profile limits of a likelihood that is flat at its top", () => {
  test("lie where a refit has lost 1.92", async () => {
    const { formula, table, options } = problems.flatTop;
    const { logLik, coefficients } = (await fit(formula, table, options)).summary();
    const held = table.a.map((level) => (level === "q" ? Number(coefficients[2].upper) : 0));
    const refit = (await fit("y ~ x1 + offset(held)", { ...table, held })).summary();
    expect(2 * (Number(logLik) - Number(refit.logLik))).toBeCloseTo(3.841459, 5);
  });

  test("are found, though the standard error is in the millions", async () => {
    const { formula, table, options } = problems.hugeError;
    const { se, lower, upper } = (await fit(formula, table, options)).summary().coefficients.at(-1) ?? {};
    expect(se).toBeGreaterThan(1e6);
    expect(Number(upper) - Number(lower)).toBeLessThan(1e3);
  });
});

test("a cauchit fit whose rare reference level is one-sided predicts with the likelihood that it reports", async () => {
  const { formula, table, options } = problems.rareReference;
  const model = await fit(formula, table, options);
  const { logLoss, cases } = evaluate(model, table);
  expect(-Number(logLoss) * cases.used).toBeCloseTo(Number(model.summary().logLik), 5);
});

test.each([0, 500, 900, 1000])(
  "two splits that share a slope have no Brant test, from the origin %d",
  async (origin) => {
    const { formula, table, options } = problems.sharedSlope;
    const x1 = table.x1.map((value) => (value === null ? null : Number(value) - origin));
    const { tests, notes = [] } = (await fit(formula, { ...table, x1 }, { ...options, cluster: undefined })).summary();
    expect(tests?.brant).toBeUndefined();
    expect(notes.map(({ message }) => message).join()).toMatch(/Brant test .* not positive definite/);
  },
);

test("the robust error of a flat term is that of the point where the fit ended", async () => {
  const { formula, table, options } = problems.flatTerm;
  const { coefficients } = (await fit(formula, table, options)).summary();
  // From the referee of the differential test.
  expectClose([coefficients.find(({ term }) => term === "b[r]")?.se], [8.116648], 1e-6);
});

test("the standard error of a flat term is that of R's glm, though the last step moves it", async () => {
  const { formula, table, options } = problems.longLastStep;
  const { coefficients } = (await fit(formula, table, { ...options, interval: "wald" })).summary();
  expectClose([coefficients.find(({ term }) => term === "a[s]")?.se], [203.12052], 1e-6);
});

test("a cauchit fit with many maxima has its profile limit where a refit has lost 1.92", async () => {
  const { formula, table, options } = problems.lesserMaximum;
  const { logLik, coefficients } = (await fit(formula, table, options)).summary();
  // The starts from the logit's estimate end at -43.168.
  expect(logLik).toBeGreaterThan(-42.509);
  const upper = Number(coefficients.find(({ term }) => term === "a[r]")?.upper);
  const [q, r] = ["q", "r"].map((level) => table.a.map((cell) => (cell === null ? null : Number(cell === level))));
  const held = r.map((dummy) => Number(dummy) * upper);
  const refit = await fit(
    "y ~ x1 + x2 + x3 + x4 + x5 + q + x1:q + x1:r + offset(held)",
    { ...table, q, r, held },
    { ...options, interval: "wald" },
  );
  expect(2 * (Number(logLik) - Number(refit.summary().logLik))).toBeCloseTo(3.841459, 5);
});

// The diverging terms are those of the differential test's linear programs.
test("a one-sided level diverges, though nearly constant columns all but repeat the dummies' sum", async () => {
  const { formula, table, options } = problems.collinearDummies;
  expect((await fit(formula, table, options)).summary().separated).toEqual(["a[q]", "a[r]", "a[s]"]);
});

test("a narrow gap beside nearly flat terms names every diverging estimate, and no finite one", async () => {
  const { formula, table, options } = problems.gapBesideFlat;
  const { separated, coefficients } = (await fit(formula, table, options)).summary();
  expect(separated?.toSorted()).toEqual(["a[q]", "a[r]", "a[s]", "x1:a[q]", "x1:a[r]", "x1:a[s]"]);
  expect(coefficients.filter(({ se }) => se === undefined)).toHaveLength(18);
});

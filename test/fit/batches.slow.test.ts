import { describe, expect, it } from "vitest";
import { type Arrays, crossValidate, type FitOptions, fit, fitPath, type Model } from "../../src/index.js";
import {
  draws,
  errorsOf,
  expectClose,
  expectRefusal,
  flat,
  inRawUnits,
  KINDS,
  numbersOf,
  type Rows,
  simulate,
  sparse,
  times,
  warningOf,
  warningsOf,
} from "./support.js";

/** More rows than a fit holds, so that it must stream them. */
const ROWS = 60_000;

type Data = Rows & { offset?: number[] };
type Columns = Record<string, (number | string | null)[] | Float64Array>;

/** A source that counts its passes, and cuts each differently: into empty, tiny and large batches. */
function cut<T>(rows: number, slice: (from: number, to: number) => T) {
  async function* source() {
    const { below } = draws(++source.passes);
    for (let from = 0, k = 0; from < rows; k++) {
      const to = Math.min(rows, from + [1, 0, 3, below(rows / 2)][k % 4]);
      yield slice(from, to);
      from = to;
    }
  }
  source.passes = 0;
  return source;
}

const FORMS = {
  rows: (x: number[][]) => x,
  f64: (x: number[][]) => flat(x),
  f32: (x: number[][]) => flat(x, Float32Array),
  csr: (x: number[][]) => sparse(x),
};

function batchesOf({ x, y, weights, offset }: Data, form: keyof typeof FORMS = "f64") {
  return cut(
    y.length,
    (from, to): Arrays<number> => ({
      x: from < to ? FORMS[form](x.slice(from, to)) : [],
      y: y.slice(from, to),
      weights: weights?.slice(from, to),
      offset: offset?.slice(from, to),
    }),
  );
}

const tablesOf = (columns: Columns) =>
  cut(columns.y.length, (from, to) =>
    Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.slice(from, to)])),
  );

function expectSame(streamed: Model, whole: Model, tolerance = 1e-6): void {
  const facts = (model: Model) => {
    const { status, levels, cases, aliased, separated, covariance, inference, terms, dfResidual } = model.summary();
    return { status, levels, cases, aliased, separated, covariance, inference, terms, dfResidual };
  };
  const amounts = (model: Model) => {
    const { counts = [], classWeights = [], weights, logLik = 0, factors = [] } = model.summary();
    return [...counts, ...classWeights, weights?.total ?? 0, logLik, ...factors.flatMap((factor) => factor.counts)];
  };
  expect(facts(streamed)).toEqual(facts(whole));
  expect(warningsOf(streamed)).toEqual(warningsOf(whole));
  expectClose(amounts(streamed), amounts(whole), 1e-7);
  if (whole.summary().status !== "separated") expectClose(numbersOf(streamed), numbersOf(whole), tolerance);
  const errors = errorsOf(whole);
  expectClose(
    errorsOf(streamed).map((error, k) => (error ?? 1) / (errors[k] ?? 1)),
    errors.map(() => 1),
    1e-4,
  );
}

async function compare(data: Data, options: FitOptions, form: keyof typeof FORMS = "f64", tolerance?: number) {
  const streamed = await fit(batchesOf(data, form), options);
  expectSame(streamed, await fit({ ...data, x: FORMS[form](data.x) }, options), tolerance);
  return streamed;
}

describe("batches of arrays", () => {
  it.each(times(24, (seed) => seed))("give the answer of memory, in drawn case %i", async (seed) => {
    const { uniform, normal, below } = draws(100 + seed);
    const model = KINDS[seed % 4];
    const form = (["rows", "f64", "f32", "csr"] as const)[(seed >> 2) % 4];
    let data: Data = simulate(model, ROWS, 4, { seed, density: form === "csr" ? 0.5 : 1 });
    if (below(2)) {
      const order = [...data.y.keys()].sort((a, b) => data.y[a] - data.y[b]);
      data = { x: order.map((i) => data.x[i]), y: order.map((i) => data.y[i]) };
    }
    const weight = [undefined, () => below(4), () => 1e3 * uniform()][below(3)];
    if (weight) data.weights = times(ROWS, weight);
    if (model !== "multinomial" && below(2)) data.offset = times(ROWS, () => 0.3 * normal());
    for (let k = below(2) * 50; k > 0; k--) data.x[below(ROWS)][k % 4] = data.y[below(ROWS)] = NaN;
    const penalties: FitOptions[] = [{}, {}, { covariance: "hc1" }, { l2: 0.01 }, { l1: 0.02, standardize: true }];
    const options: FitOptions = {
      model,
      missing: below(2) ? "zero" : "drop",
      ...penalties[seed % 5],
      ...(model !== "linear" && !below(3) && { classWeights: "balanced", inference: "coefficients" }),
      ...(model === "binary" && { positive: below(2) }),
    };
    await compare(data, options, form, form === "f32" ? 1e-4 : 1e-5);
  });

  it("give expected information and hc3 errors", async () => {
    await compare(simulate("ordinal", ROWS, 3), { model: "ordinal", information: "expected" });
    await compare(simulate("binary", ROWS, 3), { link: "probit", covariance: "hc3" });
  });

  it.each(["binary", "linear"] as const)("handle aliased and ill-conditioned columns: %s", async (model) => {
    const { x, y } = inRawUnits(simulate(model, ROWS, 4));
    const data = { x: x.map(([a, b, c, d]) => [a, b, 10 * a + b, c, c + 1e-8 * d, 0]), y };
    expect((await compare(data, { model }, "f64", 1e-4)).summary().aliased).toEqual(["x3", "x6"]);
  });

  it("find complete separation, and that of a rare or a common dummy", async () => {
    const { x, y } = simulate("binary", ROWS, 2);
    const split = await fit(batchesOf({ x, y: x.map(([a]) => Number(a > 0)) }));
    expect(split.summary().status).toBe("separated");
    for (const every of [7, 9001]) {
      const data = { x: x.map((row, i) => [...row, Number(y[i] === 1 && i % every === 3)]), y };
      expect((await compare(data, {})).summary().separated).toEqual(["x3"]);
    }
  });

  it("solve a wide sparse lasso, and a path", async () => {
    const data = simulate("binary", 20_000, 110, { density: 0.3 });
    await compare(data, { l1: 0.01 }, "csr", 1e-4);
    const options = { cv: { grid: [0.05, 0.02] } };
    const [streamed, whole] = [
      await fitPath(batchesOf(data, "csr"), options),
      await fitPath({ ...data, x: sparse(data.x) }, options),
    ];
    expectClose(numbersOf(streamed.models[1]), numbersOf(whole.models[1]), 1e-4);
  });

  it("may share one buffer, come from a plain generator, and bring a class late", async () => {
    const data = simulate("binary", ROWS, 3);
    data.y.fill(2, ROWS - 9);
    const batch = { x: flat(data.x.slice(0, 500)), y: new Float64Array(500) };
    function* source() {
      for (let from = 0; from < ROWS; from += 500) {
        batch.x.data.set(data.x.slice(from, from + 500).flat());
        batch.y.set(data.y.slice(from, from + 500));
        yield batch;
      }
    }
    expectSame(await fit(source, { model: "multinomial" }), await fit(data, { model: "multinomial" }));
  });

  it("are read a few times", async () => {
    for (const [model, most] of [
      ["binary", 7],
      ["linear", 4],
    ] as const) {
      const source = batchesOf(simulate(model, ROWS, 10));
      await fit(source);
      expect(source.passes).toBeLessThanOrEqual(most);
    }
  });
});

describe("batches of tables", () => {
  function survey(rows: number): Columns {
    const { x, y } = simulate("binary", rows, 2);
    const { below } = draws(5);
    return {
      y: y.map((value) => (value ? "yes" : "no")),
      a: Float64Array.from(x, ([a], i) => (i % 997 ? a : NaN)),
      b: x.map(([, b]) => Math.exp(b)),
      g: times(rows, (i) => (i > rows - 40 ? "a late one" : i % 501 ? "pqr"[below(3)] : null)),
      h: times(rows, () => 10 * below(50)),
      w: times(rows, () => below(3)),
    };
  }

  it.each<[string, FitOptions]>([
    ["y ~ a * g + log(b)", { weights: "w", weightKind: "frequency" }],
    ["y ~ . - h - w", { missing: "zero", reference: { g: "q" } }],
    ["y ~ factor(h) + poly(a, 2, raw = TRUE) + offset(b / 9)", {}],
    ["g ~ a + y", { l2: 1e-3, standardize: true }],
    ["b ~ a + g", { covariance: "hc0" }],
  ])("give the answer of memory for %s", async (formula, options) => {
    const columns = survey(ROWS);
    const whole = await fit(formula, columns, { inference: options.l2 ? "none" : "coefficients", ...options });
    expectSame(await fit(formula, tablesOf(columns), options), whole, 1e-5);
  });

  it("name the one-sided cells of all rows, and no others", async () => {
    const columns = survey(ROWS);
    columns.g = times(ROWS, (i) => (i % 50 ? "p" : columns.y[i] === "yes" ? "sure" : "p"));
    columns.k = times(ROWS, (i) => (i % 70 === 1 && (columns.y[i] === "no" || i > ROWS - 500) ? "nearly" : "p"));
    const message = warningOf(await fit("y ~ g + k", tablesOf(columns)), "separation");
    expect(message).toContain('Every row with g = "sure"');
    expect(message).toBe(warningOf(await fit("y ~ g + k", columns), "separation"));
  });

  it("hold a small source, so that every option and term works", async () => {
    const columns = { ...survey(300), t: times(300, (i) => `word${i % 7} word${i % 3}`) };
    for (const [formula, options] of [
      ["y ~ poly(b, 2) + text(t)", { l2: "auto", cv: { group: "h" } }],
      ["y ~ a", { solver: "sgd", epochs: 3 }],
      ["y ~ a + g", { inference: "full", cluster: "h" }],
    ] as [string, FitOptions][]) {
      const streamed = await fit(formula, tablesOf(columns), options);
      expect(streamed.toJSON()).toEqual((await fit(formula, columns, options)).toJSON());
    }
  });

  it("take row objects, one to a batch", async () => {
    const { x, y } = simulate("binary", 40, 1);
    const rows = y.map((y, i) => ({ y, a: i === 7 ? null : x[i][0] }));
    const streamed = await fit("y ~ a", () => rows.map((row) => [row]));
    expectSame(streamed, await fit("y ~ a", rows, { inference: "coefficients" }));
  });

  it("may bring a key late, though a name or a number in the formula has a point", async () => {
    const { x, y } = simulate("binary", 40, 1);
    const rows = y.map((y, i) => ({ y, ...(i > 0 && { "a.b": x[i][0] }), ...(i === 9 && { note: "late" }) }));
    for (const formula of ["y ~ a.b", "y ~ I(0.5 * a.b)"]) {
      const streamed = await fit(formula, () => rows.map((row) => [row]));
      expectSame(streamed, await fit(formula, rows, { inference: "coefficients" }));
    }
  });
});

describe("a source is refused", () => {
  const small = simulate("binary", 50, 2);

  it.each([50, ROWS])("if its %i rows change between passes", async (rows) => {
    const data = simulate("binary", rows, 2);
    const once = batchesOf(data)();
    await expectRefusal(() => fit(() => once), "invalid-data", new RegExp(`gave ${rows} rows, then 0`));
    for (const change of [() => (data.x[33][1] += 1e-9), () => (data.y[20] ^= 1)]) {
      const source = (): Arrays[] => {
        change();
        return [data];
      };
      await expectRefusal(() => fit(source), "invalid-data", /changed between passes.*other values/);
    }
    let pass = 0;
    const tables = () => [{ y: data.y, g: times(rows, (i) => (i === 9 ? `new ${pass++}` : "ab"[i % 2])) }];
    await expectRefusal(() => fit("y ~ g", tables), "invalid-data", /changed between passes/);
  });

  it("if a number in a vector changes between passes", async () => {
    let pass = 0;
    const tables = () => [small.y.map((y, i) => ({ y, v: [small.x[i][0], i === 9 ? pass++ : small.x[i][1]] }))];
    await expectRefusal(() => fit("y ~ v", tables), "invalid-data", /changed between passes/);
  });

  it("with the place of a bad row in the whole source", async () => {
    const after = (batch: object) => () => fit(() => [small, { x: [[1, 2]], y: [0], ...batch }]);
    await expectRefusal(after({ x: [[1, Infinity]] }), "invalid-data", /Row 51, column x2/);
    await expectRefusal(after({ x: [[1, "row 2"]] }), "invalid-data", /Row 51, column x2 is "row 2"/);
    await expectRefusal(after({ x: [[1]] }), "invalid-data", /from row 51 has "x" as 1 f64/);
    await expectRefusal(after({ y: ["0"] }), "invalid-data", /from row 51 has "y" as string/);
    await expectRefusal(after({ weights: [1] }), "invalid-data", /from row 51 has "weights" as given/);
    const first = { y: [0, 1], a: [1, 2] };
    const table = (formula: string, batch: object) => () => fit(formula, () => [first, { ...first, ...batch }]);
    await expectRefusal(table("y ~ log(a)", { a: [1, 0] }), "invalid-data", /in row 4/);
    await expectRefusal(table("y ~ a", { a: ["p", "q"] }), "invalid-data", /from row 3 has "a" as string/);
    for (const formula of ["y ~ .", "y ～ 。"])
      await expectRefusal(table(formula, { b: [1, 2] }), "unknown-column", /from row 3 names "b"/);
  });

  it("if it has no rows, or is not iterable", async () => {
    await expectRefusal(() => fit(() => []), "invalid-data", /no rows/);
    await expectRefusal(() => fit((() => small) as never), "invalid-data", /iterable/);
  });

  it("with the name of a column that is blank in every batch", async () => {
    const rows = times(6, (i) => ({ y: i % 2, a: i < 5 ? null : i, b: i % 2 ? "" : null, w: 0 }));
    const source = () => rows.map((row) => [row]);
    await expectRefusal(() => fit("y ~ a + b", source), "invalid-data", /missing value in "b"\. Fill that column/);
    await expectRefusal(() => fit("y ~ b", source, { missing: "zero", weights: "w" }), "invalid-data", /weight of 0/);
  });

  it("if it is too large for what needs all rows at once", async () => {
    const batch = simulate("binary", 20_000, 1);
    const source = () => times(30, () => batch);
    await expectRefusal(() => fit(source, { l2: "auto" }), "limit", /Cross-validation.*as a number/);
    await expectRefusal(() => fit(source, { solver: "sgd" }), "limit", /Option solver.*in memory/);
    const tables = () => times(30, () => ({ y: batch.y, a: batch.x.flat() }));
    await expectRefusal(() => fit("y ~ poly(a, 2)", tables), "limit", /raw = TRUE/);
    await expectRefusal(() => crossValidate(source), "limit", /Cross-validation/);
    const refusal = await fit(source, { firth: true }).catch((error) => error);
    expect(refusal.remedies.map(({ fix }) => fix)).toEqual([{ omit: ["firth"] }, { inMemory: true }]);
  });

  it("with its own error as it is, and is closed on any failure", async () => {
    const failure = new Error("row 3 of the disk");
    let open = 0;
    const source = (last: () => Arrays) =>
      async function* () {
        open++;
        try {
          yield* [small, small];
          yield last();
          yield small;
        } finally {
          open--;
        }
      };
    const fail = (): never => {
      throw failure;
    };
    await expect(fit(source(fail))).rejects.toBe(failure);
    await expectRefusal(() => fit(source(() => ({ x: [[1, 2]], y: [] }))), "invalid-data", /y has 0 values/);
    const controller = new AbortController();
    const abort = (): Arrays => {
      controller.abort();
      return small;
    };
    await expectRefusal(() => fit(source(abort), { signal: controller.signal }), "aborted", /aborted/);
    expect(open).toBe(0);
  });
});

import { describe, expect, test } from "vitest";
import { LINK_NAMES } from "../../src/families/links/registry.js";
import { type FitOptions, fit } from "../../src/index.js";
import { draws, errorsOf, estimatesOf, expectClose, simulate, times, warningOf } from "./support.js";

const MODELS: FitOptions[] = [
  { model: "multinomial" },
  ...LINK_NAMES.flatMap((link): FitOptions[] => [
    { model: "binary", link },
    { model: "ordinal", link },
  ]),
];

describe.each(MODELS)("%j", (options) => {
  const top = options.model === "binary" ? 1 : 2;
  const data = simulate(options.model ?? "binary", 240, 1);
  const rows = data.x.map(([x], i) => ({ x, g: "abc"[i % 3], h: "uv"[i % 2], y: data.y[i] }));
  type Row = (typeof rows)[number];
  const oneSided = (isInside: (row: Row) => boolean) => rows.map((row) => (isInside(row) ? { ...row, y: top } : row));
  const line = times(30 * (top + 1), (i) => ({ x: i, y: Math.floor(i / 30) }));

  test("complete separation still predicts, and has no errors", async () => {
    const model = await fit("y ~ x", line, options);
    expect(model.summary().status).toBe("separated");
    expect(model.summary().separated).toContain("x");
    expect(model.predict(line)).toEqual(line.map(({ y }) => y));
    expect(errorsOf(model).filter(Boolean)).toEqual([]);
    expect(String(model)).not.toMatch(/NaN|undefined|Infinity/);
  });

  test("ties on the boundary are still separation", async () => {
    const ties = times(top, (k) => ({ x: 30 * (k + 1), y: k }));
    const { status, separated } = (await fit("y ~ x", [...line, ...ties], options)).summary();
    expect(status).toBe("separated");
    expect(separated).toContain("x");
  });

  test("one pair out of order is not separation", async () => {
    const swapped = line.map(({ x, y }) => ({ x: x % 30 === 29 ? x + 1.5 : x, y }));
    const model = await fit("y ~ x", swapped, options);
    expect(model.summary().status).toBe("converged");
    expect(errorsOf(model)).not.toContain(undefined);
  });

  test("a row far out on its own side is not separation", async () => {
    const model = await fit(
      "y ~ x + g",
      [...rows, { x: 1e4, g: "a", y: top === 2 && !options.link ? 1 : top }],
      options,
    );
    expect(model.summary().status).toBe("converged");
  });

  test("a one-sided level leaves the other terms as they are without its rows", async () => {
    const model = await fit(
      "y ~ x + g",
      oneSided(({ g }) => g === "c"),
      options,
    );
    const rest = await fit(
      "y ~ x + g",
      rows.filter(({ g }) => g !== "c"),
      options,
    );
    const summary = model.summary();
    expect(summary).toMatchObject({ status: "separated", separated: ["g[c]"] });
    expect(warningOf(model, "separation")).toMatch(/Every row with .*g.*c/);
    const kept = estimatesOf(summary).filter(({ term }) => term !== "g[c]");
    const numbers = (list: typeof kept) => list.flatMap(({ estimate, se }) => [estimate, se]);
    expectClose(numbers(kept), numbers(estimatesOf(rest.summary())), 1e-6);
    expect(summary.termTests?.map(({ term }) => term)).toEqual(["x", "g"]);
    expectClose([summary.termTests?.[0].statistic], [rest.summary().termTests?.[0].statistic], 1e-6);
  });

  test("a one-sided reference level takes the intercept and the other levels with it", async () => {
    const summary = (
      await fit(
        "y ~ x + g",
        oneSided(({ g }) => g === "a"),
        options,
      )
    ).summary();
    const intercepts = options.model === "ordinal" ? ["0|1", "1|2"] : ["(Intercept)"];
    expect(summary).toMatchObject({ status: "separated", separated: [...intercepts, "g[b]", "g[c]"] });
    expect(summary.coefficients.find(({ term }) => term === "x")?.se).toBeGreaterThan(0);
  });

  test("a one-sided cell of an interaction is named", async () => {
    const model = await fit(
      "y ~ x + g * h",
      oneSided(({ g, h }) => g === "c" && h === "v"),
      options,
    );
    expect(model.summary()).toMatchObject({ status: "separated", separated: ["g[c]:h[v]"] });
    expect(warningOf(model, "separation")).toMatch(/Every row with .*g.*c.*h.*v/);
  });

  test.each([1e-7, 1, 1e7])("a slope within a one-sided level diverges too, in units of %d", async (unit) => {
    const inside = (i) => i === 2 || i === 4 || i === 6;
    const data = rows.map((row, i) => ({
      x: row.x * 1e-7,
      level: Number(inside(i)),
      slope: inside(i) ? (i - 3) * unit : 0,
      y: inside(i) ? top : row.y,
    }));
    expect((await fit("y ~ x + level + slope", data, options)).summary().separated).toEqual(["level", "slope"]);
  });

  test("a ridge gives a finite optimum", async () => {
    expect((await fit("y ~ x", line, { ...options, l2: 0.01 })).summary().status).toBe("converged");
  });
});

test("a level with only middle outcomes does not separate an ordinal model", async () => {
  const rows = { g: [..."aaaaaabbb"], y: [0, 0, 1, 1, 2, 2, 1, 1, 1] };
  expect((await fit("y ~ g", rows, { model: "ordinal" })).summary().status).toBe("converged");
});

test("a factor of 2,500 levels is separated only if one of them is one-sided", async () => {
  const { normal, below } = draws(4);
  const rows = times(15_000, (i) => ({ x: normal(), g: `g${i % 2500}`, y: i < 5000 ? Number(i < 2500) : below(2) }));
  expect((await fit("y ~ x + g", rows)).summary().status).toBe("converged");
  const model = await fit(
    "y ~ x + g",
    rows.map((row) => (row.g === "g77" ? { ...row, y: 1 } : row)),
  );
  expect(model.summary()).toMatchObject({ status: "separated", separated: ["g[g77]"] });
  const atReference = await fit(
    "y ~ x + g",
    rows.map((row) => (row.g === "g0" ? { ...row, y: 1 } : row)),
  );
  expect(atReference.summary().status).toBe("separated");
  expect(atReference.summary().separated).toHaveLength(2500);
});

import { describe, expect, test, vi } from "vitest";
import { fit } from "../../src/index.js";
import { Coded } from "../../src/matrix/coded.js";
import { draws, errorsOf, expectClose, numbersOf, times } from "./support.js";

const { normal, below, uniform } = draws(11);
const LEVELS = { a: 2, b: 3, c: 5, d: 7, e: 9, f: 11 };
const rows = times(3001, () => {
  const codes = Object.values(LEVELS).map(below);
  const [x, z] = [normal(), 100 + normal()];
  const latent = x + codes[0] - codes[2] / 4 + Math.sin(codes[4]) + 1.5 * normal();
  const factors = Object.keys(LEVELS).map((name, k) => [name, `${name}${codes[k]}`]);
  const outcomes = { event: Number(latent > 0), rank: Number(latent > -1) + Number(latent > 1) };
  return { ...Object.fromEntries(factors), x, z, ...outcomes, weight: 0.5 + uniform(), site: below(40) };
});

describe.each([
  ["into one code", "a + x + b * c + z", false],
  ["into several codes", "a + b + x + c + d + e + z + f", true],
])("factors that are crossed %s", (_, terms, areSeveral) => {
  test.each([
    ["event", {}],
    ["event", { link: "probit", weights: "weight", weightKind: "sampling" }],
    ["event", { firth: true }],
    ["event", { cluster: "site" }],
    ["event", { covariance: "hc3" }],
    ["event", { l1: 1e-3, l2: 1e-4 }],
    ["rank", { model: "multinomial" }],
    ["rank", { model: "ordinal" }],
    ["rank", { model: "ordinal", nominal: "a", scale: "b" }],
    ["rank", { model: "linear" }],
    ["rank", { model: "poisson" }],
  ])("give the fit of the factors one by one: %s, %j", async (outcome, given) => {
    const options = { inference: given.l1 ? "none" : "coefficients", ...given };
    const spy = vi.spyOn(Coded.prototype, "crossed");
    const crossed = await fit(`${outcome} ~ ${terms}`, rows, options);
    const { numbers, codes } = spy.mock.results[0].value.crossing;
    expect([numbers, codes > 1]).toEqual([2, areSeveral]);
    spy.mockReturnThis();
    const plain = await fit(`${outcome} ~ ${terms}`, rows, options);
    expectClose(numbersOf(crossed), numbersOf(plain), 1e-6);
    if (!given.l1) expectClose(errorsOf(crossed), errorsOf(plain), 1e-6);
  });
});

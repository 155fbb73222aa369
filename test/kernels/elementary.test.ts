import { describe, expect, test } from "vitest";
import { cauchyTail, exp, expm1, log, log1p, millsRatio, power } from "../../src/core/elementary.js";
import { binaryFamily } from "../../src/families/binary.js";
import { LINKS } from "../../src/families/links/registry.js";
import { runLosses } from "./families.js";
import tails from "./links.json";
import { expectClose, list } from "./support.js";

const between = (low, high) => list(1001, (i) => low + ((high - low) * i) / 1000);
const sizes = (low, high) => between(low, high).map((exponent) => 10 ** exponent);
const small = sizes(-30, -0.01).flatMap((x) => [x, -x]);

test.each([
  ["exp", exp, Math.exp, [...between(-708, 709.7), ...small, 711, -800, Infinity, -Infinity]],
  ["expm1", expm1, Math.expm1, [...between(-40, 40), ...between(-1, 1), ...small]],
  ["log", log, Math.log, [...sizes(-323, 308), ...between(0.5, 2), 0, Infinity]],
  ["log1p", log1p, Math.log1p, [...sizes(-3, 300), ...small, -1, Infinity]],
  ["cauchyTail", cauchyTail, (x) => Math.atan2(1, x) / Math.PI, [...sizes(-10, 140), 0]],
])("%s is within a few roundings of Math's", (_, own, native, points) => {
  expectClose(points.map(own), points.map(native), 1e-15, 0);
});

test("NaN stays NaN, and a negative number has no logarithm", () => {
  expect([exp(NaN), expm1(NaN), log(NaN), log1p(NaN), log(-1), log1p(-2)]).toEqual(list(6, () => NaN));
});

test("whole powers and square roots are exact", () => {
  expect([power(3, 5), power(-2, 3), power(2, -2), power(0, 0), power(49, 0.5)]).toEqual([243, -8, 0.25, 1, 7]);
  expect(power(8, 1 / 3)).toBeCloseTo(2, 14);
});

test.each(Object.keys(LINKS))("both tails of %s match R's", (link) => {
  const { inverse, complement } = LINKS[link];
  for (const [t, logLower, logUpper] of tails[link]) {
    expectClose([inverse(t), complement(t)], [logLower, logUpper].map(Math.exp), 1e-12, 1e-300);
  }
});

describe("the kernels give the same bits as plain numbers for", () => {
  const event = (link, eta) => runLosses(binaryFamily(LINKS[link]), [[eta]], [0], { outcomes: [1] });
  const logistic = (t) => exp(-t) * (1 / (1 + exp(-t)));

  test.each([
    ["exp", between(-745, 299), (x) => event("loglog", -x).loss, exp],
    ["expm1 and log", between(-290, -0.4), (t) => event("cloglog", t).loss, (t) => -log(-expm1(-exp(t)))],
    ["log1p", between(0, 50), (t) => event("logit", t).loss, (t) => log1p(exp(-t))],
    ["the logistic tail", between(0, 50), (t) => -event("logit", t).gradients[0][0], logistic],
    ["millsRatio", sizes(-5, 3), (x) => -event("probit", -x).gradients[0][0], (x) => 1 / millsRatio(x)],
    ["cauchyTail", sizes(-5, 100), (x) => event("cauchit", -x).loss, (x) => -log(cauchyTail(x))],
  ])("%s", (_, points, kernel, plain) => {
    expectClose(points.map(kernel), points.map(plain));
  });
});

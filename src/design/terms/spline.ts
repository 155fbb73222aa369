import * as v from "valibot";
import { finite } from "../../core/schema.js";
import type { Variable } from "../design.js";
import { evaluateExpression } from "../expression.js";
import { splinePieces } from "./spline-basis.js";
import type { Term } from "./term.js";

type Spline = Variable & Required<Pick<Variable, "knots">>;

/** The most degrees of freedom of one spline. */
export const MOST_DF = 100;

/** Whether knots are finite, and each lies above the one before. */
export const areRising = (knots: number[]): boolean =>
  knots.every((knot, k) => Number.isFinite(knot - knots[0]) && (k === 0 || knot > knots[k - 1]));

/** `ns(x, df)`: R's natural cubic spline, which is a line beyond its boundary knots. */
export const splineTerm: Term = {
  key: "knots",
  schema: v.object({
    knots: v.pipe(v.array(finite), v.minLength(2), v.maxLength(MOST_DF + 1), v.check(areRising, "rising knots")),
  }),
  variation: "numeric",
  read: (variable, table) => evaluateExpression(variable, table),
  encoder({ knots }: Spline, input, out) {
    const pieces = splinePieces(knots);
    const df = knots.length - 1;
    return (row) => {
      const x = (input as ArrayLike<number>)[row];
      if (Number.isNaN(x)) return -1;
      let passed = 0;
      while (passed <= df && x >= knots[passed]) passed++;
      const { origin, unit, coefficients } = pieces[passed];
      const distance = (x - origin) / unit;
      for (let j = 0; j < df; j++) {
        let value = 0;
        for (let p = coefficients.length - 1; p >= 0; p--) value = value * distance + coefficients[p][j];
        out.indices[j] = j;
        out.values[j] = value;
      }
      return df;
    };
  },
  size: ({ knots }: Spline) => knots.length - 1,
  storedValues: ({ knots }: Spline) => knots.length - 1,
  label: (_, index) => String(index + 1),
  // A natural spline is a line exactly if its second derivative is 0 at every inner knot.
  curvatures: ({ knots }: Spline) =>
    splinePieces(knots)
      .slice(2, -1)
      .map(({ coefficients }) => coefficients[2]),
  isNewFormat: () => true,
};

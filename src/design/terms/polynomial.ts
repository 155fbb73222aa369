import * as v from "valibot";
import { finite } from "../../core/schema.js";
import type { Variable } from "../design.js";
import { evaluateExpression } from "../expression.js";
import type { Term } from "./term.js";

/** The recurrence of each degree. */
export type Basis = NonNullable<Variable["basis"]>;
type Polynomial = Variable & { basis: Basis };

/** `poly(x, degree)`: orthonormal polynomials as R makes them, or with `raw = TRUE` the powers of x. */
export const polynomialTerm: Term = {
  key: "basis",
  schema: v.object({ basis: v.array(v.strictTuple([finite, finite, v.pipe(finite, v.notValue(0))])) }),
  variation: "numeric",
  read: (variable, table) => evaluateExpression(variable, table),
  encoder:
    ({ basis }: Polynomial, input, out) =>
    (row) => {
      const x = (input as ArrayLike<number>)[row];
      if (Number.isNaN(x)) return -1;
      let previous = 0;
      let current = 1;
      for (let k = 0; k < basis.length; k++) {
        const [center, back, divisor] = basis[k];
        out.indices[k] = k;
        out.values[k] = ((x - center) * current - back * previous) / divisor;
        previous = current;
        current = out.values[k];
      }
      return basis.length;
    },
  size: ({ basis }: Polynomial) => basis.length,
  storedValues: ({ basis }: Polynomial) => basis.length,
  label: (_, index) => String(index + 1),
};

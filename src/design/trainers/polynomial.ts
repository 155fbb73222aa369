import { refuseData } from "../../core/error.js";
import { addScaled, dot, pick, scale } from "../../core/vectors.js";
import { quote } from "../../core/wording.js";
import { codeValues } from "../codes.js";
import { evaluateExpression } from "../expression.js";
import { argumentsOf, flagOf, refuseCall, wholeArgument } from "../formula/arguments.js";
import { expressionOf } from "../formula/arithmetic.js";
import type { Syntax } from "../formula/parser.js";
import { type Basis, polynomialTerm } from "../terms/polynomial.js";
import type { LearntVariable, TermTrainer, TrainingRows, VariableSpec } from "./trainer.js";
import { refuseInLearner } from "./trainer.js";

interface PolynomialSpec extends VariableSpec {
  degree: number;
  isRaw: boolean;
}

const HIGHEST_DEGREE = 30;

/** Learns the basis of `poly()`. */
export const polynomialTrainer: TermTrainer = {
  term: polynomialTerm,
  functions: ["poly"],
  parse,
  open(spec: PolynomialSpec, cases) {
    const { name, value, degree, isRaw } = spec;
    const input = evaluateExpression(spec, cases.table);
    const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
      const x = rows ? pick(input, rows) : input;
      const basis = isRaw ? rawBasis(degree) : orthogonalBasis(name, x, degree, frequencies);
      return { variable: { name, value, basis }, input };
    };
    return { warnings: [], learn };
  },
  needsAllRows: ({ isRaw }: PolynomialSpec) => (isRaw ? undefined : { advice: ["add raw = TRUE"] }),
  start({ name, value, degree, isRaw }: PolynomialSpec) {
    if (!isRaw) refuseInLearner(name, "add raw = TRUE");
    return { name, value, basis: rawBasis(degree) };
  },
};

function parse(call: Syntax): PolynomialSpec {
  const usage = `write poly(x, 2) or poly(x, 2, raw = TRUE), with a degree from 1 to ${HIGHEST_DEGREE}`;
  const fail = (): never => refuseCall(call, usage);
  const given = argumentsOf(call, ["degree", "raw"], 1, usage);
  const degree = wholeArgument(given.degree, 1, HIGHEST_DEGREE, fail) ?? 1;
  const isRaw = !!given.raw && (flagOf(given.raw) ?? fail());
  return { term: polynomialTerm, name: call.printed, value: expressionOf(call.operands[0]), degree, isRaw };
}

/** x, x², and so on. */
function rawBasis(degree: number): Basis {
  return Array.from({ length: degree }, () => [0, 0, 1]);
}

/**
 * Polynomials that are orthonormal over the given values, as R's `poly` makes them, by Stieltjes's recurrence. Each value
 * counts as often as its frequency says, which the vectors carry as its square root.
 */
function orthogonalBasis(name: string, x: Float64Array, degree: number, frequencies?: Float64Array): Basis {
  const distinct = codeValues(x, degree).levels.length;
  if (distinct <= degree) {
    refuseData(`${quote(name)} needs more than ${degree} different values, and has ${distinct}.`, "lower the degree");
  }
  const basis: Basis = [];
  let previous: Float64Array = new Float64Array(x.length);
  let current: Float64Array = frequencies?.map(Math.sqrt) ?? new Float64Array(x.length).fill(1);
  for (let k = 0; k < degree; k++) {
    const times = (center: number): Float64Array => current.map((value, row) => (x[row] - center) * value);
    // Measured from one of the values, so that a timestamp keeps its digits.
    const center = x[0] + dot(times(x[0]), current) / dot(current, current);
    const next = times(center);
    const back = k ? dot(next, previous) / dot(previous, previous) : 0;
    addScaled(next, -back, previous);
    const length = Math.sqrt(dot(next, next));
    if (!(length > 0 && length < Infinity)) refuseData(`${quote(name)} cannot be computed.`, "rescale the column");
    basis.push([center, back, length]);
    previous = current;
    current = scale(next, 1 / length);
  }
  return basis;
}

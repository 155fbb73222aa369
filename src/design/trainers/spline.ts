import { refuseData } from "../../core/error.js";
import { quantiles } from "../../core/quantiles.js";
import { indicesWhere, pick, sum } from "../../core/vectors.js";
import { quote, quoteList, useColumn } from "../../core/wording.js";
import type { Variable } from "../design.js";
import { evaluateExpression } from "../expression.js";
import { argumentsOf, constantOf, itemsOf, refuseCall, wholeArgument } from "../formula/arguments.js";
import { expressionOf } from "../formula/arithmetic.js";
import type { Syntax } from "../formula/parser.js";
import { areRising, MOST_DF, splineTerm } from "../terms/spline.js";
import type { LearntVariable, TermTrainer, TrainingRows, VariableSpec } from "./trainer.js";
import { refuseInLearner } from "./trainer.js";

interface SplineSpec extends VariableSpec {
  df: number;
  /** What the call gives. The rest comes from the training rows. */
  inner: number[] | undefined;
  boundary: number[] | undefined;
}

const USAGE = `write ns(x, 3) with 1 to ${MOST_DF} degrees of freedom, or ns(x, knots = c(30, 50)), and any Boundary.knots = c(18, 90)`;
const GIVE_KNOTS = "give it knots and Boundary.knots";

/** Learns the knots of `ns()`. */
export const splineTrainer: TermTrainer = {
  term: splineTerm,
  functions: ["ns"],
  parse,
  open(spec: SplineSpec, cases) {
    const { name, value } = spec;
    const input = evaluateExpression(spec, cases.table);
    const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
      const knots = givenKnots(spec) ?? learnKnots(spec, rows ? pick(input, rows) : input, frequencies, !!rows);
      return { variable: { name, value, knots }, input };
    };
    return { warnings: [], learn };
  },
  needsAllRows: (spec: SplineSpec) => (givenKnots(spec) ? undefined : { advice: [GIVE_KNOTS] }),
  start(spec: SplineSpec) {
    const { name, value } = spec;
    const knots = givenKnots(spec);
    if (!knots) refuseInLearner(name, GIVE_KNOTS);
    return { name, value, knots };
  },
};

function parse(call: Syntax): SplineSpec {
  const given = argumentsOf(call, ["df", "knots", "Boundary.knots"], 1, USAGE);
  const fail = (): never => refuseCall(call, USAGE);
  const [inner, boundary] = [given.knots, given["Boundary.knots"]].map(
    (node) =>
      node &&
      itemsOf(node)
        .map(constantOf)
        .sort((a, b) => a - b),
  );
  const stated = wholeArgument(given.df, 1, MOST_DF, fail);
  const df = inner ? inner.length + 1 : (stated ?? fail());
  if (df > MOST_DF || df !== (stated ?? df) || (boundary && boundary.length !== 2)) fail();
  if (!areRising(boundary ? [boundary[0], ...(inner ?? []), boundary[1]] : (inner ?? [])))
    refuseCall(call, "give knots that differ, are finite and lie between the boundary knots");
  return { term: splineTerm, name: call.printed, value: expressionOf(call.operands[0]), df, inner, boundary };
}

/** Whether a learnt variable is a spline whose inner knots are quantiles. Its name is its call, as R prints it. */
export function hasLearntKnots({ name, knots = [] }: Variable): boolean {
  return knots.length > 2 && !name.includes(", knots = ");
}

/** All knots, if the call leaves none to the data. */
function givenKnots({ df, inner = df === 1 ? [] : undefined, boundary }: SplineSpec): number[] | undefined {
  return inner && boundary && [boundary[0], ...inner, boundary[1]];
}

/** The range of the values, and between its ends evenly spaced quantiles. A fold may not reach a knot that was given. */
function learnKnots(
  spec: SplineSpec,
  x: Float64Array,
  frequencies: Float64Array | undefined,
  isFold: boolean,
): number[] {
  const { name, df, inner, boundary } = spec;
  let [low, high] = boundary ?? quantiles(x, undefined, [0, 1]);
  if (inner && isFold) {
    const margin = (high - low || 1) / df;
    if (low >= inner[0]) low = inner[0] - margin;
    if (high <= inner[df - 2]) high = inner[df - 2] + margin;
  }
  const inside = boundary && indicesWhere(x.length, (row) => x[row] >= low && x[row] <= high);
  const shares = Array.from({ length: df - 1 }, (_, k) => (k + 1) / df);
  const middle =
    inner ??
    interpolatedQuantiles(
      inside ? pick(x, inside) : x,
      inside ? frequencies && pick(frequencies, inside) : frequencies,
      shares,
    );
  const knots = [low, ...middle, high].map((knot) => knot + 0);
  if (areRising(knots)) return knots;
  if (inner) refuseData(`${quote(name)} has a knot that is not inside the data's range, ${low} to ${high}.`, "move it");
  refuseData(
    `${quote(name)} has too few different values for its knots, which would be ${quoteList(knots)}.`,
    "lower the degrees of freedom",
    "give the knots, as in ns(x, knots = c(30, 50))",
    ...(typeof spec.value === "string" ? [useColumn(spec.value, "number", "use the column as it stands")] : []),
  );
}

/** R's default quantiles (Hyndman and Fan 1996, type 7), of values that each count as often as their frequency says. */
function interpolatedQuantiles(x: Float64Array, frequencies: Float64Array | undefined, shares: number[]): number[] {
  const count = frequencies ? sum(frequencies) : x.length;
  const positions = shares.map((share) => 1 + Math.max(count - 1, 0) * share);
  const ranks = positions.flatMap((position) => [Math.floor(position), Math.floor(position) + 1]);
  const values = quantiles(
    x,
    frequencies,
    ranks.map((rank) => Math.min(rank / count, 1)),
  );
  return positions.map((position, k) => values[2 * k] + (position % 1) * (values[2 * k + 1] - values[2 * k]));
}

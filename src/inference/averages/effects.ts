// The mean change of a prediction with each predictor: between a factor's levels, or by a central difference.

import { nearestPowerOfTwo } from "../../core/elementary.js";
import { moved, range, scale } from "../../core/vectors.js";
import { type LevelChange, type NumberChange, STEP_SHARE } from "../../design/changes.js";
import { type Input, numberedName } from "../../design/design.js";
import type { Encoding } from "../../design/encoding.js";
import { columnMoments } from "../../matrix/moments.js";
import type { SparseVector } from "../contrasts/directions.js";
import type { PredictionModel } from "../contrasts/fitted-row.js";
import { type Average, averagesOf, type Population } from "./averages.js";
import { changedTerms } from "./changed-terms.js";

/** The effect of one change on each of the fitted values. A predictor that has no derivative has none. */
export interface MeanEffect {
  term: string;
  averages?: Average[] | undefined;
}

/** The later average less the earlier. */
export function difference(later: Average, earlier: Average): Average {
  return { estimate: later.estimate - earlier.estimate, gradient: moved(later.gradient, -1, earlier.gradient) };
}

/** A model's mean effects over some rows, on the fitted values `outcomes`. */
export class MeanEffects {
  constructor(
    private readonly model: PredictionModel,
    private readonly population: Population,
    private readonly outcomes: readonly number[],
  ) {}

  /** Of each column of unnamed predictors. */
  async *ofColumns(): AsyncGenerator<MeanEffect> {
    const { matrix, monitor } = this.population;
    const { deviations } = await columnMoments(matrix, undefined, monitor);
    const steps = Array.from(deviations, (deviation, j) => ({
      columns: [j],
      width: nearestPowerOfTwo(4 * STEP_SHARE * (deviation || 1)),
    }));
    let j = 0;
    for await (const averages of this.centralDifferences(steps)) yield { term: numberedName(j++), averages };
  }

  /** Of each predictor of a formula. */
  async *ofPredictors(encoding: Encoding): AsyncGenerator<MeanEffect> {
    for (const change of encoding.changes()) {
      if ("levels" in change) yield* this.ofLevels(encoding, change);
      else yield { term: change.term, averages: await this.ofNumber(encoding, change) };
    }
  }

  private async *ofLevels(encoding: Encoding, { variable, levels }: LevelChange): AsyncGenerator<MeanEffect> {
    let reference: Average[] | undefined;
    let k = 0;
    for await (const averages of this.atLevels(
      encoding,
      variable,
      Int32Array.from(levels, ({ code }) => code),
    )) {
      const first = reference;
      if (first) yield { term: levels[k].term, averages: averages.map((average, c) => difference(average, first[c])) };
      reference ??= averages;
      k++;
    }
  }

  private async *atLevels(encoding: Encoding, variable: number, codes: Int32Array): AsyncGenerator<Average[]> {
    const { model, population, outcomes } = this;
    const terms = changedTerms(encoding.design, [variable]);
    if (terms.areAlone) {
      const rowOf = terms.rowReader(encoding.inputs.with(variable, codes));
      const additions = Array.from(range(codes.length), (k) => rowOf(k) as SparseVector);
      yield* averagesOf(model, population, { replaced: terms.columns, additions }, outcomes);
      return;
    }
    for (const code of codes) {
      const inputs = encoding.inputs.with(variable, new Int32Array(population.matrix.rows).fill(code));
      yield await this.under(encoding, [variable], inputs, population);
    }
  }

  private async ofNumber(encoding: Encoding, change: NumberChange): Promise<Average[] | undefined> {
    const { variables, width } = change;
    const { columns, areAlone } = changedTerms(encoding.design, variables);
    if (width && areAlone) return (await this.centralDifferences([{ columns: [...columns], width }]).next()).value;
    const step = change.step();
    if (!step) return undefined;
    const population = { ...this.population, weights: this.population.weights.map((w, i) => w / step.widths[i]) };
    const before = await this.under(encoding, variables, step.inputsAt(-0.5), population);
    const after = await this.under(encoding, variables, step.inputsAt(0.5), population);
    return after.map((average, c) => difference(average, before[c]));
  }

  /** The averages with other inputs for some variables. */
  private async under(encoding: Encoding, variables: number[], inputs: Input[], rows: Population): Promise<Average[]> {
    const terms = changedTerms(encoding.design, variables);
    const replacement = terms.matrix(inputs, { count: rows.matrix.rows, locate: encoding.locate });
    return (await averagesOf(this.model, rows, { replaced: terms.columns, replacement }, this.outcomes).next()).value;
  }

  /** For each step, the central difference where its columns move by the same width in every row. */
  private async *centralDifferences(steps: { columns: number[]; width: number }[]): AsyncGenerator<Average[]> {
    const additions = steps.flatMap(({ columns, width }) =>
      [-0.5, 0.5].map((share) => ({ indices: columns, values: columns.map(() => share * width) })),
    );
    const ends = averagesOf(this.model, this.population, { replaced: new Int32Array(0), additions }, this.outcomes);
    for (const { width } of steps) {
      const before: Average[] = (await ends.next()).value;
      const after: Average[] = (await ends.next()).value;
      yield after.map((average, c) => {
        const { estimate, gradient } = difference(average, before[c]);
        return { estimate: estimate / width, gradient: scale(gradient, 1 / width) };
      });
    }
  }
}

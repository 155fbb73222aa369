// The marginal likelihood of a random intercept. See assembly/groups/random-intercept.ts.

import type { SortedGroups } from "../../core/groups.js";
import { scale, sum } from "../../core/vectors.js";
import { interceptSign, sharesPredictor } from "../../families/family.js";
import { inMemory } from "../../matrix/streamed.js";
import { type Address, NONE } from "../../wasm/kernels.js";
import type { HessianEvaluation } from "../evaluation.js";
import { Frame } from "../frame.js";
import type { GlmObjective } from "../glm.js";
import { sumHessian } from "../hessian.js";
import { Layout } from "../layout.js";
import type { Pass } from "../pass.js";
import { thresholdSums } from "../thresholds.js";
import { gaussHermite } from "./gauss-hermite.js";
import { GroupedLikelihood, type Wanted } from "./grouped-likelihood.js";
import { outerProducts, sumGroups } from "./pass.js";

/** How the likelihood is integrated, and what is done with its last parameter, the standard deviation σ. */
export interface Integration {
  /** The number of nodes: odd, and 1 for Laplace's value. Derivatives need 3 or more. */
  points: number;
  /** σ at the null point. */
  startingSd: number;
  holdsSd?: boolean;
}

/** For each group, the mode of its intercept over σ; and the standard deviation that the curvature there implies. */
export interface Modes {
  modes: Float64Array;
  deviations: Float64Array;
}

/** The search for a group's mode takes about this many evaluations. */
const MODE_STEPS = 4;

/** σ may have either sign, since the likelihood is even in it. So 0 is an ordinary point, and no boundary. */
export class MarginalLikelihood extends GroupedLikelihood {
  readonly layout: Layout;
  readonly nullLoss: number;
  readonly heldParameters: readonly number[];

  constructor(
    independent: GlmObjective,
    groups: SortedGroups,
    readonly integration: Integration,
  ) {
    super(independent, groups);
    const { columns, intercepts, size } = independent.layout;
    this.layout = new Layout(independent.family, columns, intercepts > 0, 1);
    this.nullLoss = independent.nullLoss;
    this.heldParameters = integration.holdsSd ? [size] : [];
  }

  /** The same rows, integrated otherwise. */
  with(changes: Partial<Integration>): MarginalLikelihood {
    return new MarginalLikelihood(this.independent, this.groups, { ...this.integration, ...changes });
  }

  nullPoint(): Float64Array {
    return Float64Array.from([...this.independent.nullPoint(), this.integration.startingSd]);
  }

  /** The model of independent rows is separated in the same directions, and is asked first. */
  provesSeparation(): boolean {
    return false;
  }

  margins(direction: Float64Array): Promise<Float64Array> {
    return this.independent.margins(direction.subarray(0, -1));
  }

  /** The groups' modes at a point. */
  async modesAt(point: Float64Array): Promise<Modes> {
    const count = this.groups.starts.length - 1;
    const found = { modes: new Float64Array(count), deviations: new Float64Array(count) };
    await this.with({ points: 1 }).pass(point, {}, found);
    return found;
  }

  /** About the multiplications of one pass. */
  cost(withHessian: boolean): number {
    const { rows, stored } = this.dataset.matrix;
    const { points } = this.integration;
    const { size } = this.layout;
    const nodes = (points + MODE_STEPS) * (rows + 4 * this.groups.starts.length) * 3 * this.family.kernel.cost;
    const squares = this.groups.starts.length * points * size * size + (stored * stored) / rows;
    return nodes + 2 * points * stored + (withHessian ? squares : 0);
  }

  protected pass(point: Float64Array, { hessian, onScore }: Wanted, found?: Modes): Promise<HessianEvaluation> {
    const { family, monitor, dataset, totals } = this;
    const { columns, intercepts } = this.layout;
    const { starts } = this.groups;
    const { points } = this.integration;
    const { nodes, logFactors } = gaussHermite(points);
    const matrix = inMemory(dataset.matrix);
    const rowWork = this.cost(!!hessian) / matrix.rows;
    // The kernel has a place for the intercept even in a model without one.
    const parameters = columns + family.intercepts + 1;
    const inLayout = (values: Float64Array): Float64Array =>
      intercepts ? values.slice(0, parameters) : values.slice(0, parameters).filter((_, k) => k !== columns);
    const listener = onScore && ((group: number, score: Float64Array) => onScore(group, inLayout(score)));
    return sumGroups({ matrix, starts, parameters, monitor, onScore: listener }, (workspace, window) => {
      const frames = [0, 1, 2].map(() => new Frame(workspace, family, dataset, window.blockRows));
      const [, means, moments] = frames;
      const coefficients = window.vectors(point, 1);
      const interceptValues = workspace.copy(point.subarray(columns, -1), family.intercepts + 1);
      interceptValues.values[family.intercepts] = point[point.length - 1];
      const modes = workspace.doubles(2 * window.blockRows);
      const sums = workspace.doubles(parameters + 3);
      const rule = workspace.struct([
        points,
        workspace.copy(nodes).address,
        workspace.copy(logFactors).address,
        interceptValues.address,
        ...frames.map(({ address }) => address),
        modes.address,
        ...[points * parameters, points, parameters].map((length) => workspace.doubles(length).address),
        sums.address,
      ]);
      const pass = {
        workspace,
        matrix,
        window,
        frame: means,
        family,
        intercepts,
        interceptValues: interceptValues.address,
        totalWeight: 1,
        rowsBefore: 0,
      };
      const curvature = hessian ? sumCurvature(pass, moments) : undefined;
      return {
        add({ first, end, groups }) {
          for (const frame of frames) frame.load(starts[first], window.rows);
          window.multiply(coefficients, 1, means.linearPredictors.address, 0);
          workspace.kernels.addRandomIntercepts(window.block, groups, rule, curvature?.variance ?? NONE);
          curvature?.add();
          for (let k = 0, { values } = modes; found && k < end - first; k++) {
            found.modes[first + k] = values[2 * k];
            found.deviations[first + k] = values[2 * k + 1];
          }
          return window.rows * rowWork;
        },
        finish() {
          const [loss, firstMoment, secondMoment] = sums.values.subarray(parameters);
          return {
            point,
            value: loss / totals.weight,
            gradient: scale(inLayout(sums.values), 1 / totals.weight),
            hessian: scale(curvature?.finish(firstMoment, secondMoment) ?? new Float64Array(0), 1 / totals.weight),
          };
        },
      };
    });
  }
}

/** The sum of the Hessian. `finish` gets the posterior means of Σ z ∂²/∂η² and of Σ z² ∂²/∂η². */
interface CurvatureSum {
  variance: Address;
  add(): void;
  finish(firstMoment: number, secondMoment: number): Float64Array;
}

/** Given z, the model is an ordinary one in which z is a column, and σ its coefficient. */
function sumCurvature(pass: Pass, moments: Frame): CurvatureSum {
  const { workspace, window, family, intercepts } = pass;
  const { columns } = window;
  const ordinary = sumHessian(pass, [[0, 0]], "second derivatives");
  const bySdAndColumn = window.rowSums(1);
  const thresholds = sharesPredictor(family) ? thresholdSums({ ...pass, frame: moments }) : undefined;
  const parameters = columns + family.intercepts + 1;
  const variance = outerProducts(workspace, parameters);
  return {
    variance: variance.address,
    add() {
      ordinary.add(0, window.rows);
      bySdAndColumn.add(moments.curvatures.address, 0);
      thresholds?.add();
    },
    finish(firstMoment, secondMoment) {
      const last = columns + intercepts;
      const corner = thresholds?.read();
      // Raising η is lowering all thresholds.
      const bySdAndIntercept = Array.from({ length: intercepts }, (_, j) =>
        corner ? -sum(corner.subarray(j * intercepts, (j + 1) * intercepts)) : interceptSign(family) * firstMoment,
      );
      const bySd = [...bySdAndColumn.read(), ...bySdAndIntercept, secondMoment];
      const [mean, spread] = [ordinary.finish(), variance.read()];
      const hessian = new Float64Array((last + 1) * (last + 1));
      const inKernel = (k: number): number => (k < last ? k : parameters - 1);
      for (let a = 0; a <= last; a++) {
        for (let b = 0; b <= a; b++) {
          const value = (a < last ? mean[a * last + b] : bySd[b]) - spread[inKernel(a) * parameters + inKernel(b)];
          hessian[a * (last + 1) + b] = hessian[b * (last + 1) + a] = value;
        }
      }
      return hessian;
    },
  };
}

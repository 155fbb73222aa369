// Cheap stand-ins for the Hessian, which leave out what couples one predictor to another.
import { seededRandom } from "../core/random.js";
import { scale, sum, tabulate } from "../core/vectors.js";
import { addThresholdCurvatures, sharesScore } from "../families/ordinal.js";
import type { Collector, Pass } from "./pass.js";

/** One predictor's means over the rows of w, wx, wx² and perhaps w(x, 1)ᵀ(x, 1), where w is a row's curvature. */
export interface CurvatureBlock {
  mass: number;
  sums: Float64Array;
  squares: Float64Array;
  gram?: Float64Array;
}

export interface Curvature {
  blocks: CurvatureBlock[];
  /** The Hessian by the thresholds, where several share one score. */
  corner: Float64Array | undefined;
}

/** Makes each curvature at least 0, as the Cauchy link's may not be, and sums what needs no predictor. */
function rowTotals({
  frame,
  family,
  intercepts,
  totalWeight,
}: Pass): Omit<Collector<Pick<Curvature, "corner">>, "effort"> {
  const corner = sharesScore(family) ? new Float64Array(intercepts * intercepts) : undefined;
  return {
    add() {
      const curvatures = frame.curvatures.values;
      if (family.link === "cauchit")
        for (let i = 0; i < curvatures.length; i++) curvatures[i] = Math.abs(curvatures[i]);
      if (corner) addThresholdCurvatures(frame, intercepts, corner);
    },
    finish: () => ({ corner: corner && scale(corner, 1 / totalWeight) }),
  };
}

/** The diagonal, exactly. */
export function diagonalCollector(pass: Pass): Collector<Curvature> {
  const { window, frame, family, totalWeight } = pass;
  const { predictors } = family;
  const squared = window.squared();
  const [sums, squares] = [window.rowSums(predictors), squared.rowSums(predictors)];
  const masses = new Float64Array(predictors);
  const totals = rowTotals(pass);
  return {
    effort: 2 * predictors,
    add(first) {
      totals.add(first);
      squared.load(first, window.rows);
      sums.add(frame.curvatures.address, frame.stride);
      squares.add(frame.curvatures.address, frame.stride);
      const curvatures = frame.curvatures.values;
      for (let c = 0; c < predictors; c++)
        masses[c] += sum(curvatures.subarray(c * frame.stride, c * frame.stride + frame.rows));
    },
    finish() {
      const [allSums, allSquares] = [sums, squares].map((part) => scale(part.read(), 1 / totalWeight));
      const blocks = Array.from(masses, (mass, c) => ({
        mass: mass / totalWeight,
        sums: allSums.subarray(c * window.columns, (c + 1) * window.columns),
        squares: allSquares.subarray(c * window.columns, (c + 1) * window.columns),
      }));
      return { blocks, ...totals.finish() };
    },
  };
}

export interface Sketch {
  /** The curvature at or near the point. */
  guide: Curvature;
  rows: number;
  /** Whether all rows are known to be about as long, so that measuring them would gain nothing. */
  isEven?: boolean | undefined;
}

/** Stands for 1 / 0 where a guide never met a column: any row that has it is then taken. */
const UNSEEN = 1e20;

/**
 * Each predictor's Gram matrix, estimated without bias from some of the rows. A row's chance goes with its curvature
 * times its squared length in units of the guide's diagonal, which is close to its leverage. So rows with a rare level
 * or an outlier are all taken, and rows that are fitted well are passed over.
 */
export function sketchCollector(pass: Pass, { guide, rows: size, isEven }: Sketch): Collector<Curvature> {
  const { workspace, window, frame, family, totalWeight } = pass;
  const { columns } = window;
  const mass = sum(guide.blocks.map((block) => block.mass));
  const inverseSquares = tabulate(columns, (j) => {
    let total = 0;
    for (const block of guide.blocks) total += block.squares[j];
    return Math.min(mass / total, UNSEEN);
  });
  const units = window.vectors(inverseSquares, 1);
  const squared = isEven ? undefined : window.squared();
  const [lengths, weights] = [workspace.doubles(frame.stride), workspace.doubles(frame.stride)];
  const grams = guide.blocks.map(() => window.roughGram());
  const totals = rowTotals(pass);
  const random = seededRandom(2);
  // One row is drawn from each unit of summed chance, at a random place in it.
  const places = tabulate(grams.length, random);
  const waits = places.slice();
  lengths.values.fill(columns);

  const add = (first: number): void => {
    totals.add(first);
    squared?.load(first, window.rows);
    squared?.multiply(units, 1, lengths.address, 0);
    const [length, weight, curvatures] = [lengths.values, weights.values, frame.curvatures.values];
    for (let c = 0; c < grams.length; c++) {
      const rate = size / ((columns + 1) * guide.blocks[c].mass * totalWeight);
      const start = c * frame.stride;
      let wait = waits[c];
      for (let i = 0, rows = frame.rows; i < rows; i++) {
        const curvature = curvatures[start + i];
        const chance = rate * curvature * (1 + length[i]);
        weight[i] = 0;
        if (!(chance < 1)) weight[i] = curvature;
        else {
          wait -= chance;
          if (wait >= 0 || !chance) continue;
          const place = random();
          wait += 1 - places[c] + place;
          places[c] = place;
          weight[i] = curvature / chance;
        }
      }
      waits[c] = wait;
      grams[c].add(weights.address);
    }
  };

  const finish = (): Curvature => {
    const blocks = grams.map((sketch) => {
      const gram = scale(sketch.read(), 1 / totalWeight);
      const sums = gram.subarray(columns * (columns + 1), -1);
      return { mass: gram[gram.length - 1], sums, squares: tabulate(columns, (j) => gram[j * (columns + 2)]), gram };
    });
    return { blocks, ...totals.finish() };
  };

  return { effort: 2 + (family.predictors * columns * size) / totalWeight / 4, add, finish };
}

// Random problems on the solver's large paths. Each is made from an easy one that has the same optimum.
import type { Dataset, Matrix } from "../data/matrix.js";
import { Random } from "../data/random.js";
import type { Model, Problem } from "../race/objective.js";

/** What makes a problem hard: two timestamps close together, or one huge cell that agrees with the other rows. */
export type Trap = "none" | "timestamps" | "huge cell";

/** `hard` is for us. `easy` has the second timestamp less the first, and lacks the row of the huge cell. */
export interface LargeProblem {
  shape: string;
  trap: Trap;
  problem: Problem;
  easy: Dataset;
  hard: Dataset;
}

type Row = [column: number, value: number][];

/** Beside the two first columns: the others of a row, and their number. */
interface Shape {
  rows: number;
  columns: number;
  isDense?: boolean;
  needsPenalty?: boolean;
  draw(row: number): Row;
}

const numbers = (random: Random, count: number): Row => Array.from({ length: count }, (_, j) => [j, random.normal()]);

function factors(random: Random, count: number, levels: number): Shape {
  const draw = (row: number): Row =>
    Array.from({ length: count }, (_, f): Row[number] => [
      f * levels + (f ? Math.floor(levels * random.uniform()) : row % levels),
      1,
    ]);
  return { rows: 40 * levels, columns: count * levels, draw: (row) => draw(row).filter(([j]) => j % levels > 0) };
}

const shapes: Record<string, (random: Random) => Shape> = {
  tall: (random) => ({ rows: 60_000, columns: 12, isDense: true, draw: () => numbers(random, 12) }),
  broad: (random) => ({ rows: 4000, columns: 150, isDense: true, draw: () => numbers(random, 150) }),
  wide: (random) => ({
    rows: 300,
    columns: 2200,
    isDense: true,
    needsPenalty: true,
    draw: () => numbers(random, 2200),
  }),
  "one factor": (random) => factors(random, 1, random.pick([500, 2100, 5200])),
  "three factors": (random) => factors(random, 3, random.pick([300, 2600])),
  text(random) {
    const word = random.sampler(8000, (rank) => 1 / (rank + 3));
    const draw = (): Row => [...new Set(Array.from({ length: 25 }, word))].sort((a, b) => a - b).map((j) => [j, 0.2]);
    return { rows: random.pick([2000, 15_000]), columns: 8000, needsPenalty: true, draw };
  },
};

function outcomeOf(random: Random, model: Model, eta: number): number {
  if (model === "linear") return eta + random.normal();
  if (model === "poisson") return Math.floor(-Math.log(random.uniform()) * Math.exp(1 + eta / 2));
  const latent = eta + random.logistic();
  if (model === "multinomial") return latent > 0.5 ? 2 : Number(random.chance(0.5));
  return model === "binary" ? Number(latent > 0) : Number(latent > -0.8) + Number(latent > 0.8);
}

function matrixOf(rows: Row[], { columns, isDense }: Shape): Matrix {
  const cells = rows.flat();
  const dense = { data: Float64Array.from(cells, ([, value]) => value), rows: rows.length, columns: columns + 2 };
  if (isDense) return dense;
  const indptr = new Int32Array(rows.length + 1);
  for (const [i, row] of rows.entries()) indptr[i + 1] = indptr[i] + row.length;
  return { ...dense, indices: Int32Array.from(cells, ([j]) => j), indptr };
}

/** Problem `index` of a seed's sequence. */
export function largeProblem(seed: number, index: number): LargeProblem {
  const random = new Random(seed * 1_000_003 + index);
  const name = random.pick(Object.keys(shapes));
  const shape = shapes[name](random);
  const model = random.pick<Model>(["binary", "binary", "multinomial", "ordinal", "linear", "poisson"]);
  const size = random.pick([1, 0.1]) / Math.sqrt(shape.rows);
  const l1 = shape.isDense ? size : size / 30;
  const penalties = [{ l2: size / 10 }, { l1 }, { l1, l2: size / 100 }];
  const problem: Problem = { model, ...random.pick(shape.needsPenalty ? penalties : [{}, ...penalties]) };
  // A softmax's lasso has no known signs, and only a class can be fitted perfectly.
  const traps: Trap[] = ["none"];
  if (!(model === "multinomial" && problem.l1)) traps.push("timestamps");
  if (model === "binary" || model === "ordinal") traps.push("huge cell");
  const trap = random.pick(traps);

  const [span, longest] = trap === "timestamps" ? [3e7, random.pick([3600, 60, 10])] : [1, 1];
  const effects = Array.from({ length: shape.columns }, (_, j) => (j % 20 === 3 ? random.normal() / 2 : 0));
  const y = new Float64Array(shape.rows);
  const rows = Array.from(y, (_, i): Row => {
    const [others, share] = [shape.draw(i), random.uniform()];
    y[i] = outcomeOf(
      random,
      model,
      others.reduce((eta, [j, value]) => eta + effects[j] * value, 4 * share - 2),
    );
    // Multiples of a power of two stay exact when they are added.
    const [start, duration] = [span * (random.uniform() - 0.5), longest * (share - 0.5)].map(
      (time) => Math.round(time * 1024) / 1024,
    );
    return [[0, start], [1, duration], ...others.map(([j, value]): Row[number] => [j + 2, value])];
  });
  const easy = { x: matrixOf(rows, shape), y };
  if (trap === "none") return { shape: name, trap, problem, easy, hard: easy };
  if (trap === "timestamps") {
    const stamped = rows.map(
      ([[, start], [, duration], ...others]): Row => [[0, 1.7e9 + start], [1, 1.7e9 + start + duration], ...others],
    );
    return { shape: name, trap, problem, easy, hard: { x: matrixOf(stamped, shape), y } };
  }
  const outlier = rows[0].with(1, [1, random.pick([999_999, 999_999_999, 1e14])]);
  const hard = { x: matrixOf([...rows, outlier], shape), y: Float64Array.from([...y, model === "binary" ? 1 : 2]) };
  return { shape: name, trap, problem, easy, hard };
}

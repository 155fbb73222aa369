import { createRequire } from "node:module";
import { addRow, type Dataset, rowOf, rowProduct } from "../data/matrix.js";
import { Random } from "../data/random.js";
import { readDataset } from "../data/store.js";
import type { Answer } from "../race/objective.js";
import { serve } from "./protocol.js";
import { loader, type Task, timed, timing } from "./timing.js";

// ml-logistic-regression has no types, and must get matrices from its own copy of ml-matrix.
const require = createRequire(import.meta.url);
const requireAsPeer = createRequire(require.resolve("ml-logistic-regression"));

const dataset = loader(readDataset);

/** One shuffled epoch. The ridge shrinks a common factor of the slopes, so that a sparse row's step stays sparse. */
function sgdEpoch({ x, y }: Dataset, l2: number, rate: number): Answer {
  const slopes = new Float64Array(x.columns);
  let factor = 1;
  let intercept = 0;
  for (const row of new Random(0).permutation(x.rows)) {
    const score = factor * rowProduct(x, row, slopes) + intercept;
    const step = rate * (y[row] - 1 / (1 + Math.exp(-score)));
    factor *= 1 - rate * l2;
    addRow(x, row, step / factor, slopes);
    intercept += step;
  }
  return { coefficients: Array.from(slopes, (slope) => factor * slope), intercepts: [intercept] };
}

const tasks: Record<string, Task> = {
  "plain-javascript"(request) {
    const data = dataset(request);
    return timed(
      () => sgdEpoch(data, request.l2 ?? 0, 0.01),
      (answer) => answer,
    );
  },

  "ml-logistic-regression"(request) {
    const LogisticRegression = require("ml-logistic-regression");
    const { Matrix } = requireAsPeer("ml-matrix");
    const { x, y } = dataset(request);
    const features = new Matrix(Array.from(y, (_, row) => rowOf(x, row)));
    const labels = Matrix.columnVector(y);
    const model = new LogisticRegression(request.options);
    return timed(
      () => model.train(features, labels),
      // It has no intercept, and its first classifier gives the odds against the first class.
      (): Answer => ({ coefficients: model.classifiers[0].weights.to1DArray(), intercepts: [0] }),
    );
  },
};

await serve(timing(tasks));

import type { FitOptions } from "fastlogit";

/** One kind of gradient ascent. */
export interface Method {
  /** What it does, for a learner. */
  account: string;
  options: FitOptions & { rate: number; epochs: number };
}

/** The three methods of Harrington's Machine Learning in Action, chapter 5. Their steps suit the example. */
export const METHODS: Record<string, Method> = {
  batch: {
    account:
      "Each update adds up the gradients of all rows, and takes one step. The path is smooth, but a whole pass over the data buys only one update.",
    options: { solver: "gd", rate: 0.001, epochs: 500, init: 1 },
  },
  stochastic: {
    account:
      "Each row makes an update of its own, in the file's order. The weights move at once, but the step never shrinks, so the rows keep pulling them to and fro.",
    options: { solver: "sgd", rate: 0.01, epochs: 200, init: 1, shuffle: false },
  },
  improved: {
    account:
      "The rows come in a new random order in each epoch, and row i of epoch j takes the step rate + decay / (1 + j + i). Long early steps cover the distance, and shorter ones settle.",
    options: { solver: "sgd", rate: 0.0001, decay: 4, epochs: 150, init: 1 },
  },
};

/** About the sum of x·x over the example's rows, and their number. Longer rows, or more, need shorter steps. */
const EXAMPLE = { squares: 7500, rows: 100 };

/** A method's rate and decay for other rows, whose x·x has a mean of `squaredLength`, with the intercept's 1. */
export function stepsFor({ options }: Method, rows: number, squaredLength: number): Pick<FitOptions, "rate" | "decay"> {
  // A single row's step is limited by its own length, however few rows there are, and a longer one only adds noise.
  const factor =
    options.solver === "gd"
      ? EXAMPLE.squares / (rows * squaredLength)
      : Math.min(1, EXAMPLE.squares / (Math.max(rows, EXAMPLE.rows) * squaredLength));
  const scaled = (step: number): number => Number((factor * step).toPrecision(1));
  return { rate: scaled(options.rate), ...(options.decay && { decay: scaled(options.decay) }) };
}

// One pass of the learner beside SGDClassifier.partial_fit, in one batch, in many, and one row at a time.
import { correlated, datasetFolder, documents, recipe, recipeFolder, scaledRows, scored } from "../data/datasets.js";
import { binaryOutcome } from "../data/outcomes.js";
import { mixedCsv, mixedFormula } from "../data/tables.js";
import type { Feeding } from "../drivers/learner.js";
import type { Request } from "../drivers/protocol.js";
import { compiledDriver, driverPath, type Runtime, runtimes } from "../race/runtimes.js";
import type { Settings } from "../settings.js";
import { compare, type Suite } from "./suite.js";

const ours: Runtime = { ...runtimes.fastlogit, driver: () => [compiledDriver("learner")] };
const theirs: Runtime = { ...runtimes.python, driver: () => [driverPath("learner.py")] };

const dense = recipe(400_000, correlated(40), scored(binaryOutcome, 2));
const hashed = recipe(400_000, documents(1 << 18, 20), scored(binaryOutcome, 2, 5000));
const TABLE_ROWS = 100_000;
/** The peer takes a millisecond for one row, so only so many are fed singly. */
const SINGLE_ROWS = 2000;

interface Stream {
  task: "arrays" | "table";
  rows: number;
  /** For one batch. Otherwise the target is to be no slower. */
  target: number;
  source(settings: Settings): Partial<Request>;
}

const streams: Record<string, Stream> = {
  dense: {
    task: "arrays",
    rows: dense.rows,
    target: 0.5,
    source: (settings) => ({ data: recipeFolder("stream", dense, settings) }),
  },
  sparse: {
    task: "arrays",
    rows: 200_000,
    target: 1,
    source: (settings) => ({ data: datasetFolder("text", settings) }),
  },
  hashed: {
    task: "arrays",
    rows: hashed.rows,
    target: 1,
    source: (settings) => ({ data: recipeFolder("hashed", hashed, settings) }),
  },
  table: {
    task: "table",
    rows: TABLE_ROWS,
    target: 1,
    source: (settings) => ({ data: mixedCsv("binary", TABLE_ROWS, settings), formula: mixedFormula }),
  },
};

function streamSuite(name: string, { task, rows: fullRows, target, source }: Stream): Suite {
  return async function* (settings) {
    const rows = scaledRows(fullRows, settings);
    const few = Math.min(rows, SINGLE_ROWS);
    const feedings: Record<string, Feeding> = {
      "one batch": { rows, batch: rows, predicts: false },
      "batches of 1,000": { rows, batch: 1000, predicts: false },
      "single rows": { rows: few, batch: 1, predicts: false },
      "single rows, each predicted first": { rows: few, batch: 1, predicts: true },
    };
    for (const [way, options] of Object.entries(feedings)) {
      yield compare(
        {
          work: `Learner, ${name}, ${way}`,
          request: { model: "binary", l2: 1e-6, ...source(settings) },
          ours: { name: "fastlogit", runtime: ours, task, options },
          // The peer keeps its default, which is to shuffle each batch.
          peers: [{ name: "sklearn-partial-fit", runtime: theirs, task, options }],
          target: options.batch === rows ? target : 1,
          assess: (loss: number) => ({ checks: { "log loss": loss } }),
        },
        settings,
      );
    }
  };
}

/** The learner's benchmarks, by name. */
export const learnerSuites: Record<string, Suite> = Object.fromEntries(
  Object.entries(streams).map(([name, stream]) => [`learner-${name}`, streamSuite(name, stream)]),
);

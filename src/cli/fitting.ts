// Fits a file's data, and tests the model, once for each seed.
import type { Warning } from "../core/warning.js";
import { fit, type Model } from "../index.js";
import type { FitOptions } from "../problem/options.js";
import type { FitRequest } from "./fit-request.js";
import { holdOut } from "./holdout.js";
import { type Data, parseDataFor, type Spooled } from "./input.js";
import type { Input } from "./opening.js";
import { fitSpooled } from "./streaming.js";
import { type Run, testModel } from "./testing.js";

/** What is fitted, and what it is tested on. */
export interface Material {
  /** Empty for LIBSVM data. */
  formula: string;
  data: Data | Spooled;
  testInput: Input | undefined;
  /** Whether a streamed file may be loaded after all, for a fit that needs that. */
  mayLoad: boolean;
}

/** The first seed's model, the rows that it was fitted to, and what all the seeds gave. */
export interface Fits {
  model: Model;
  training: Data | Spooled;
  /** The rows that it was tested on. */
  test: Data | Spooled | undefined;
  runs: Run[];
  laterWarnings: Warning[];
}

/** Fits with each seed of `--repeat`. */
export async function fitEachSeed(
  material: Material,
  { options, measuring, reading, share, repeat = 1 }: FitRequest,
  onProgress: FitOptions["onProgress"],
): Promise<Fits> {
  const { seed = 0 } = options;
  const fitRun = (run: number): Promise<Trial> =>
    fitOnce(material, share, {
      ...options,
      seed: seed + run,
      onProgress:
        onProgress && ((progress) => onProgress({ ...progress, fraction: (run + progress.fraction) / repeat })),
    });
  const { model, training, heldOut } = await fitRun(0);
  // The test file is read with the model's column types, so it waits for the first fit.
  const testFile = material.testInput && (await parseDataFor(model, material.testInput, reading));
  const test = heldOut ?? testFile;
  const fits: Fits = {
    model,
    training,
    test,
    runs: test ? [testModel(model, test, seed, measuring)] : [],
    laterWarnings: [],
  };
  for (let run = 1; test && run < repeat; run++) {
    const later = await fitRun(run);
    fits.runs.push(testModel(later.model, later.heldOut ?? test, seed + run, measuring));
    fits.laterWarnings.push(...later.model.summary().warnings);
  }
  return fits;
}

interface Trial extends Pick<Fits, "model" | "training"> {
  heldOut?: Data | undefined;
}

async function fitOnce(
  { formula, data, mayLoad }: Material,
  share: number | undefined,
  options: FitOptions,
): Promise<Trial> {
  if ("table" in data) return { model: await fitSpooled(formula, data, options, mayLoad), training: data };
  const split = share === undefined ? undefined : await holdOut(data, formula, share, options);
  const training = split?.training ?? data;
  const model = await ("x" in training ? fit(training, options) : fit(formula, training, options));
  return { model, training, heldOut: split?.test };
}

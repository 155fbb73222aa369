// Which plots suit a model.
import { FastlogitError } from "../../core/error.js";
import { present } from "../../core/present.js";
import type { Summary } from "../../results/summary.js";
import { drawBoundary } from "../plots/boundary.js";
import { drawCalibration } from "../plots/calibration.js";
import { drawEffect } from "../plots/effect.js";
import { drawForest } from "../plots/forest.js";
import { plotCrossValidation } from "../plots/penalties.js";
import { drawableSources } from "../plots/predictors.js";
import { drawResiduals } from "../plots/residuals.js";
import { drawRoc } from "../plots/roc.js";
import { plotTrace, type Traced } from "../plots/trace.js";
import { type Comparison, isContrast } from "./effects.js";
import type { Observations } from "./observations.js";

const MOST_EFFECT_PLOTS = 6;

/** Among more predictors than this, as in an embedding, no single one is worth a plot. */
const MOST_PREDICTORS = 100;

/** Two of these stand side by side on a page. */
const HALF = { width: 460, height: 420 };

/** Some plots under a heading, with what must be said of them all. */
export interface Gallery {
  title: string;
  notes: string[];
  pictures: string[];
}

/** The plots of a report. Those of predictions need the observations. */
export function galleriesOf(
  model: Traced,
  summary: Summary,
  comparisons: Comparison[],
  observations: Observations | undefined,
): Gallery[] {
  const hasSlopes = comparisons.some(({ effects }) => effects.some(isContrast));
  const fitting = present([
    summary.crossValidation && plotCrossValidation(model, HALF),
    model.trace?.length && plotTrace(model, HALF),
  ]);
  const galleries: Gallery[] = [
    { title: "Effects", notes: [], pictures: hasSlopes ? [drawForest(model, comparisons, { width: 760 })] : [] },
    ...(observations ? [predictions(model, observations), checks(model, observations)] : []),
    { title: "How the fit was found", notes: [], pictures: fitting },
  ];
  return galleries.filter(({ pictures, notes }) => pictures.length + notes.length > 0);
}

function predictions(model: Traced, observations: Observations): Gallery {
  const sources = drawableSources(model);
  const hasBoundary =
    model.parameters.family.levels > 0 && sources.length === 2 && sources.every(({ kind }) => kind === "number");
  const shown = sources.length > MOST_PREDICTORS ? [] : sources.slice(0, MOST_EFFECT_PLOTS);
  return {
    title: "Predictions",
    notes: present([
      shown.length < sources.length &&
        shown.length &&
        `These are the first ${shown.length} of ${sources.length} predictors.`,
    ]),
    pictures: [
      ...shown.map(({ name }) => drawEffect(model, observations, { ...HALF, predictor: name })),
      ...(hasBoundary ? [drawBoundary(model, observations, HALF)] : []),
    ],
  };
}

function checks(model: Traced, observations: Observations): Gallery {
  const plots = model.parameters.family.levels === 0 ? [drawResiduals] : [drawRoc, drawCalibration, drawResiduals];
  const title = "Checks of the fit";
  try {
    return {
      title,
      notes: ["These use the rows that were fitted, on which a model looks better than it will on new ones."],
      pictures: plots.map((draw) => draw(model, observations, { ...HALF, height: 480 })),
    };
  } catch (error) {
    // Nominal terms can give even a fitted row a negative probability.
    if (!(error instanceof FastlogitError)) throw error;
    return { title, notes: [`These plots are left out. ${error.message}`], pictures: [] };
  }
}

// Which plots suit a model.
import { FastlogitError } from "../../core/error.js";
import { present } from "../../core/present.js";
import { wordPhrase } from "../../core/wording.js";
import type { EffectSet } from "../../results/effects.js";
import { type Assessment, assess, assessFitted } from "../inputs/assessment.js";
import type { Observations } from "../inputs/observations.js";
import type { Traced } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { drawBoundary } from "../plots/boundary.js";
import { drawCalibration } from "../plots/calibration.js";
import { drawableColumns, type Scene, sceneOf } from "../plots/columns.js";
import { drawDecisionCurve } from "../plots/decision.js";
import { drawEffects } from "../plots/effect.js";
import { drawForest } from "../plots/forest.js";
import { plotCrossValidation } from "../plots/penalties.js";
import { curvesOf, drawRatios } from "../plots/ratios.js";
import { drawResiduals } from "../plots/residuals.js";
import { drawRoc } from "../plots/roc.js";
import { plotTrace } from "../plots/trace.js";
import type { Gallery } from "./parts.js";
import type { Performance } from "./performance.js";

const MOST_EFFECT_PLOTS = 6;

/** Among more predictors than this, as in an embedding, no single one is worth a plot. */
const MOST_PREDICTORS = 100;

/** Two of these stand side by side on a page. */
const HALF = { width: 460, height: 420 };

/** Which rows are checked, and why. */
interface Checked {
  isFitted: boolean;
  isForPrediction: boolean;
}

/** The plots of a report. Those of predictions need the observations, and the checks take any test rows instead. */
export function galleriesOf(
  view: ModelView,
  sets: EffectSet[],
  observations: Observations | undefined,
  { test, validation }: Performance,
): Gallery[] {
  const { crossValidation, matched } = view.summary();
  const scene = observations && sceneOf(view, observations);
  // Matched sets leave a model without probabilities.
  const predicts = !!observations && !matched;
  const hasEffects = sets.some(({ effects }) => effects.length > 0);
  const fitting = present([
    crossValidation && plotCrossValidation(crossValidation, HALF),
    (view.model as Traced).trace?.length && plotTrace(view.model, HALF),
  ]);
  const forest = (width: number): string => drawForest(view.summary(), sets, { width });
  const curves = [...curvesOf(sets).keys()].slice(0, MOST_EFFECT_PLOTS);
  const ratios = scene ? curves.map((predictor) => drawRatios(scene, sets, { ...HALF, predictor })) : [];
  const testRows = test?.rows;
  const checks = testRows
    ? checksOf(() => assess(view, testRows, test.options), { isFitted: false, isForPrediction: true })
    : predicts && checksOf(() => assessFitted(view, observations), { isFitted: true, isForPrediction: !!validation });
  const galleries: Gallery[] = [
    hasEffects
      ? { title: "Effects", notes: [], pictures: [forest(760), ...ratios], narrow: forest(340) }
      : { title: "Effects", notes: [], pictures: [] },
    ...present([predicts && scene && predictions(scene), checks]),
    { title: "How the fit was found", notes: [], pictures: fitting },
  ];
  return galleries.filter(({ pictures, notes }) => pictures.length + notes.length > 0);
}

function predictions(scene: Scene): Gallery {
  const columns = drawableColumns(scene.model);
  const hasBoundary =
    scene.parameters.family.levels > 0 && columns.length === 2 && columns.every(({ kind }) => kind === "number");
  const shown = columns.length > MOST_PREDICTORS ? [] : columns.slice(0, MOST_EFFECT_PLOTS);
  return {
    title: "Predictions",
    notes: present([
      shown.length < columns.length &&
        shown.length &&
        `These are the first ${shown.length} of ${columns.length} predictors.`,
    ]),
    pictures: [
      ...drawEffects(
        scene,
        shown.map(({ name }) => name),
        HALF,
      ),
      ...(hasBoundary ? [drawBoundary(scene, HALF)] : []),
    ],
  };
}

/** The plots that set predictions against outcomes. A model that is meant to predict also gets a decision curve. */
export function checksOf(assessed: () => Assessment, { isFitted, isForPrediction }: Checked): Gallery {
  const title = isFitted ? "Checks of the fit" : "Checks on the test rows";
  try {
    const assessment = assessed();
    const { family, event } = assessment.parameters;
    const plots = present([
      ...(family.levels > 0 ? [drawRoc, drawCalibration] : []),
      isForPrediction && event !== undefined && drawDecisionCurve,
      drawResiduals,
    ]);
    return {
      title,
      notes: present([
        isFitted && "These use the rows that were fitted, on which a model looks better than it will on new ones.",
      ]),
      pictures: plots.map((draw) => draw(assessment, { ...HALF, height: 480 })),
    };
  } catch (error) {
    // Nominal terms can give even a fitted row a negative probability, and test rows may all have one class.
    if (!(error instanceof FastlogitError)) throw error;
    return { title, notes: [`These plots are left out. ${wordPhrase(error.problem)}`], pictures: [] };
  }
}

// What goes with each study design. Whatever does not is refused by name, since it would be fitted wrongly.

import { refuseOption } from "../core/error.js";
import {
  type Advice,
  column,
  groupingTerm,
  omitOption,
  option,
  type Phrase,
  phrase,
  useColumn,
  useOption,
} from "../core/wording.js";
import type { Coded } from "../design/codes.js";
import type { Grouping } from "../design/membership.js";
import type { ModelFrame } from "../design/model-frame.js";
import type { FamilyName } from "../families/registry.js";
import { inFormula } from "../shell/column-names.js";
import { asksForGradientDescent } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import type { Outcome } from "./outcome.js";

/** For each kind of grouping: the models that it is built for. */
const MODELS: Record<Grouping["kind"], FamilyName[]> = { sets: ["binary"], random: ["binary", "ordinal", "poisson"] };

/** Refuses the first option that is asked for. Each is given as its name and whether it is. */
function refuseAsked(asked: Record<string, unknown>, design: string | Phrase, ...remedies: Advice[]): void {
  const [name] = Object.entries(asked).find(([, isAsked]) => isAsked) ?? [];
  if (name)
    refuseOption(phrase`Option ${option(name)} is not supported with ${design}.`, omitOption(name), ...remedies);
}

/** The checks that need only the formula and the options. `isSingleFit` is false for paths and cross-validation. */
export function checkDesign(
  { grouping, survey, isTrials, weightKind }: ModelFrame,
  options: FitOptions,
  isSingleFit: boolean,
): void {
  const { model = "binary", covariance, firth } = options;
  if (isTrials && model !== "binary")
    refuseOption(`cbind(events, others) is for a binary model, not a ${model} one.`, omitOption("model"));
  if (isTrials && options.weightKind === "sampling")
    refuseOption("Counts of events out of trials are frequencies.", omitOption("weightKind"));
  if (survey) {
    const name = phrase`${option("surveyStrata")}`;
    if (grouping) refuseAsked({ surveyStrata: true }, [groupingTerm(grouping)]);
    if (isTrials)
      refuseOption(
        phrase`Events out of trials are not supported with ${name}.`,
        "give each respondent a row",
        omitOption("surveyStrata"),
      );
    if (weightKind === "frequency")
      refuseOption(
        phrase`The weights of ${name} are sampling weights, not frequencies.`,
        useOption("weightKind", "sampling"),
      );
    refuseAsked({ covariance, firth, interval: options.interval === "profile" }, name);
  }
  if (grouping) checkGrouping(grouping, options, weightKind, isSingleFit);
}

function checkGrouping(
  grouping: Grouping,
  options: FitOptions,
  weightKind: ModelFrame["weightKind"],
  isSingleFit: boolean,
): void {
  const {
    l1,
    l2,
    cv,
    firth,
    scale,
    nominal,
    classWeights,
    trace,
    warmStart,
    marginalEffects,
    link = "logit",
  } = options;
  const { kind, columns } = grouping;
  const term = [groupingTerm(grouping)];
  const asFactor = `write factor(${inFormula(columns[0])}) in its place, whose coefficients a ridge shrinks much as it would`;
  const remedies = kind === "random" ? [useColumn(columns[0], "factor", asFactor)] : [];
  if (!isSingleFit)
    refuseOption(phrase`Paths and cross-validation are not supported with ${term}.`, "call fit", ...remedies);
  refuseAsked({ l1, l2, cv }, term, ...remedies);
  const solver = asksForGradientDescent(options);
  refuseAsked({ firth, scale, nominal, classWeights, solver, trace, warmStart, marginalEffects }, term);
  if (kind === "sets" && link !== "logit")
    refuseOption(
      phrase`${term} needs the logit link, under which alone the sets' intercepts cancel.`,
      omitOption("link"),
    );
  if (kind === "random" && options.information === "expected")
    refuseOption(
      phrase`${option("information", "expected")} is not supported with ${term}.`,
      omitOption("information"),
    );
  if (options.covariance === "hc3")
    refuseOption(phrase`${option("covariance", "hc3")} is not supported with ${term}.`, useOption("covariance", "hc0"));
  if (weightKind && weightKind !== "frequency") {
    refuseOption(
      phrase`The weights beside ${term} must count identical rows. Sampling weights are not supported.`,
      useOption("weightKind", "frequency", "for counts"),
      omitOption("weights"),
    );
  }
}

/** The checks that need the outcome's family. */
export function checkGroupedModel(
  { grouping, weights }: Pick<ModelFrame, "grouping" | "weights">,
  { model }: Outcome,
): void {
  if (!grouping) return;
  const { kind, columns } = grouping;
  const term = groupingTerm(grouping);
  if (!MODELS[kind].includes(model)) {
    refuseOption(
      phrase`${term} is not supported for a ${model} model, but only for ${MODELS[kind].join(", ")} ones.`,
      useColumn(columns[0], "factor", `write factor(${inFormula(columns[0])}) in its place`),
      useColumn(columns[0], "cluster", phrase`leave it out and use ${option("cluster", columns[0])}`),
    );
  }
  if (kind === "sets" && weights?.some((weight) => !Number.isInteger(weight)))
    refuseOption(phrase`The frequencies beside ${term} must be whole numbers.`, omitOption("weights"));
}

/**
 * The independent units of robust standard errors, where they are not the rows. Sets and groups must lie whole within
 * clusters, and are the clusters if there are no others.
 */
export function clustersOf(
  { grouping, survey }: Pick<ModelFrame, "grouping" | "survey">,
  clusters: Coded | undefined,
  isRobust: boolean,
): Coded | undefined {
  if (survey) return survey.units;
  if (!grouping) return clusters;
  if (!clusters) return isRobust ? grouping : undefined;
  const ofGroup = new Int32Array(grouping.levels.length);
  for (let row = 0; row < clusters.codes.length; row++) ofGroup[grouping.codes[row]] = clusters.codes[row];
  if (clusters.codes.every((cluster, row) => cluster === ofGroup[grouping.codes[row]])) return clusters;
  refuseOption(
    phrase`Option ${option("cluster")} splits a group of ${column(grouping.columns[0])}, and each must lie within one cluster.`,
    "give the groups of different clusters different names",
    omitOption("cluster"),
  );
}

/** The bootstrap draws rows or clusters, and knows neither groups nor strata. */
export function checkResampled({ grouping, survey }: Pick<ModelFrame, "grouping" | "survey">): void {
  refuseAsked({ surveyStrata: survey }, "the bootstrap");
  if (!grouping) return;
  const [name] = grouping.columns;
  const asClusters = phrase`leave it out and use ${option("cluster", name)}, which keeps the groups whole`;
  const remedies = grouping.kind === "random" ? [useColumn(name, "cluster", asClusters)] : [];
  refuseOption(phrase`The bootstrap is not supported with ${groupingTerm(grouping)}.`, ...remedies);
}

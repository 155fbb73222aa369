// What the paper's table and the forest plot call an effect, and what both must say beneath.

import { present } from "../../core/present.js";
import { columnsIn } from "../../design/expression.js";
import type { Summary } from "../../results/summary.js";
import { confidenceLevel } from "../tables/estimates.js";
import { isPenalised } from "../tables/facts.js";
import { counted } from "../tables/numbers.js";
import { ratioWords } from "../tables/ratios.js";
import type { Note } from "../tables/section.js";
import { type Comparison, type Effect, isCondition, isContrast } from "./effects.js";
import type { Names } from "./names.js";

/** An effect's term, such as `sex × age`, and its levels, such as `male`. A plain number has none. */
export function effectLabel({ ingredients, cut }: Effect, names: Names): { term: string; level: string } {
  const levels = ingredients.flatMap(({ variable: { name, value, levels, basis }, place }) => {
    if (levels) return names.level(name, levels[place]);
    if (isCondition(value)) return "true against false";
    return basis ? `degree ${place + 1}` : [];
  });
  return {
    term: ingredients.map(({ variable }) => names.column(variable.name)).join(" × "),
    level: present([levels.join(" × "), cut && `for ${names.outcome} above ${cut.name}`]).join(", "),
  };
}

/** What the numbers are: `Odds ratio`, or `Coefficient`. */
export function measureName(summary: Summary): string {
  return ratioWords(summary)?.name ?? "Coefficient";
}

/** A heading for some effects, such as `Odds ratios for stage = II`. */
export function comparisonTitle(summary: Summary, target: string): string {
  const scale = !summary.link || summary.ratio ? "" : ` on the ${summary.link} scale`;
  return `${measureName(summary)}s${scale} for ${target}`;
}

/** What follows a heading over numbers that have limits: ` (95% CI)`. */
export function limitsSuffix(summary: Summary, effects: Iterable<Pick<Effect, "numbers">>): string {
  const hasLimits = [...effects].some(({ numbers: { lower, upper } }) => (lower ?? upper) !== undefined);
  return hasLimits ? ` (${confidenceLevel(summary)} CI)` : "";
}

/** Where the limits come from, unless they are Wald's from the model's own errors. */
function limitsNote({ interval, cluster, covariance = "model" }: Summary): Note {
  if (interval === "profile") return "Limits are from the profile likelihood, and p-values from Wald's test.";
  if (cluster)
    return `Errors allow for ${cluster.count} clusters${cluster.name === undefined ? "" : ` of ${cluster.name}`}.`;
  return covariance !== "model" && `Errors are robust (${covariance}).`;
}

/** All that would mislead a reader who saw only the numbers of some effects. */
export function cautions(
  summary: Summary,
  { effects, omitted }: Pick<Comparison, "effects" | "omitted">,
  crudeDiverges = false,
): Note[] {
  const isRatio = !!summary.ratio;
  const has = (state: Effect["state"]): boolean => effects.some((effect) => effect.state === state);
  return [
    summary.status === "stopped" && "The fit stopped before it converged, so these are not the final estimates.",
    isPenalised(summary) &&
      `The penalty shrinks the model's estimates toward ${isRatio ? 1 : 0}, and leaves them without limits.`,
    limitsNote(summary),
    summary.firth && "Estimates have Firth's correction.",
    summary.scaleTerms &&
      "The model has scale terms, so its coefficients are shifts of a latent score whose spread varies.",
    summary.classWeights && "The model's estimates are those under its class weights.",
    effects.some(({ ingredients }) => ingredients.length > 1) &&
      `A term that is also part of an interaction (×) holds where the interaction's other variables are 0 or at their reference levels.`,
    isTangled(effects) && "Terms that are made of the same column change together, so they cannot be read one by one.",
    effects.some((effect) => !isContrast(effect)) &&
      `A term without a reference level gives each group's own ${ratioWords(summary)?.quantity ?? "intercept"}, not a comparison.`,
    (has("diverging") || crudeDiverges) && "No finite estimate: the data are separated.",
    has("aliased") && "Aliased: a combination of earlier terms, whose estimates include its effect.",
    has("zero") && "Removed: the penalty leaves no effect.",
    omitted > 0 && `Not shown: the ${counted(omitted, "weakest slope")}.`,
    summary.textTerms && "The words of text() are not shown.",
  ];
}

function isTangled(effects: Effect[]): boolean {
  const variables = [...new Set(effects.flatMap(({ ingredients }) => ingredients.map(({ variable }) => variable)))];
  const columns = variables.flatMap(({ value }) => [...new Set(columnsIn(value))]);
  return variables.some(({ basis }) => basis) || new Set(columns).size < columns.length;
}

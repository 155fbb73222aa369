// The effect of each predictor alone, on the rows and with the settings of the full model.

import { fit } from "../../api/fit.js";
import type { Cell } from "../../core/data.js";
import { FastlogitError } from "../../core/error.js";
import type { Design, Variable } from "../../design/design.js";
import { encoderOf } from "../../design/encoder.js";
import { columnsIn } from "../../design/expression.js";
import { sizeOf } from "../../design/terms/registry.js";
import type { FitOptions } from "../../problem/options.js";
import type { Summary } from "../../results/summary.js";
import {
  type Comparison,
  type Effect,
  estimatesOf,
  isContrast,
  isScaleTerm,
  type Verdict,
  verdictOn,
} from "./effects.js";
import { designOf, type Observations, outcomesOf, type Predictor, valuesOf } from "./observations.js";

/** The crude estimate of each effect that has one, and why any others could not be computed. */
export interface Crude {
  estimates: Map<Effect, Verdict>;
  failures: string[];
}

/**
 * Fits each predictor of some comparisons alone. Terms made of the same columns, such as x and I(x^2), are one
 * predictor. Interactions have no crude estimate.
 */
export async function crudeEffects(
  model: Predictor,
  summary: Summary,
  observations: Observations,
  comparisons: Comparison[],
  options: FitOptions,
): Promise<Crude> {
  const crude: Crude = { estimates: new Map(), failures: [] };
  const { shared, settings } = sharedParts(model, summary, observations, comparisons, options);
  const wanted = new Set(
    comparisons.flatMap(({ effects }) =>
      effects.filter(hasCrude).map(({ ingredients }) => ingredients[0].variable.name),
    ),
  );
  for (const group of groupsOf(model, summary)) {
    if (!group.some(({ variable }) => wanted.has(variable.name))) continue;
    const placeOf = ({ ingredients }: Effect): number =>
      group.findIndex(({ variable }) => variable.name === ingredients[0].variable.name);
    const columns = group.map((member, k) => columnsOf(member, `v${k}`, observations));
    const own = columns.flat();
    const isNominal = (k: number): boolean =>
      comparisons[0].effects.some((effect) => effect.cut && hasCrude(effect) && placeOf(effect) === k);
    const nominal = columns.filter((_, k) => isNominal(k)).flat();
    const factors = group.flatMap(({ variable, reference }, k): [string, number][] =>
      variable.levels ? [[`v${k}_0`, Math.max(0, reference)]] : [],
    );
    const formula = `y ~ ${own.map(([name]) => name).join(" + ")}${observations.offsets ? " + offset(o)" : ""}`;
    const alone = await fitAlone(formula, Object.fromEntries([...shared, ...own]), {
      ...settings,
      nominal: nominal.map(([name]) => name).join(" + ") || undefined,
      factors: factors.map(([name]) => name),
      reference: { ...(settings.reference as object), ...Object.fromEntries(factors) },
    });
    if (typeof alone === "string") {
      crude.failures.push(`The crude fit of ${group[0].variable.name} is left out: ${alone}`);
      continue;
    }
    for (const { effects, levels = [] } of comparisons) {
      for (const effect of effects.filter((effect) => hasCrude(effect) && placeOf(effect) >= 0)) {
        const [{ variable, place }] = effect.ingredients;
        const estimates = effect.cut ? estimatesOf(alone, effect.cut.place) : estimatesOf(alone, ...levels);
        const name = variable.levels ? `v${placeOf(effect)}_0[${place}]` : `v${placeOf(effect)}_${place}`;
        crude.estimates.set(
          effect,
          effect.state === "reference" ? effect : verdictOn(alone, name, estimates.get(name)),
        );
      }
    }
  }
  return crude;
}

function hasCrude(effect: Effect): boolean {
  return effect.ingredients.length === 1 && isContrast(effect);
}

interface Member {
  variable: Variable;
  reference: number;
}

type NamedColumn = [name: string, cells: ArrayLike<Cell>];

function groupsOf(model: Predictor, summary: Summary): Member[][] {
  const { variables, terms } = designOf(model);
  const groups = new Map<string, Member[]>();
  for (const [term, [[place, reference], ...others]] of terms.entries()) {
    const variable = variables[place];
    if (others.length > 0 || variable.words || isScaleTerm(summary, term)) continue;
    const key = JSON.stringify([...new Set(columnsIn(variable.value))].sort());
    groups.set(key, [...(groups.get(key) ?? []), { variable, reference }]);
  }
  return [...groups.values()];
}

/** Columns get plain names and levels get numbers, so that nothing of the user's has to be written into a formula. */
function columnsOf({ variable }: Member, stem: string, observations: Observations): NamedColumn[] {
  const values = valuesOf(variable, observations);
  if (!variable.basis) return [[`${stem}_0`, values]];
  const encoder = encoderOf({ variables: [variable], terms: [[[0, -1]]] } as Design, [values]);
  const columns = Array.from({ length: sizeOf(variable) }, () => new Float64Array(values.length));
  for (let row = 0; row < values.length; row++) {
    encoder.read(row);
    for (const [degree, column] of columns.entries()) column[row] = encoder.values[degree];
  }
  return columns.map((column, degree) => [`${stem}_${degree}`, column]);
}

function sharedParts(
  { parameters: { model, family, levels, event } }: Predictor,
  summary: Summary,
  observations: Observations,
  comparisons: Comparison[],
  options: FitOptions,
): { shared: NamedColumn[]; settings: FitOptions } {
  const { weights, offsets, clusters } = observations;
  const shared: NamedColumn[] = [["y", outcomesOf(observations, levels).outcomes]];
  if (weights) shared.push(["w", weights]);
  if (offsets) shared.push(["o", offsets]);
  if (clusters) shared.push(["c", clusters]);
  const settings: FitOptions = {
    model,
    link: summary.link,
    positive: event,
    reference: family.isShiftInvariant ? { y: comparisons[0].levels?.[1] ?? 0 } : {},
    weights: weights && "w",
    inference: "coefficients",
    information: summary.information,
    confidence: summary.confidence,
    firth: summary.firth,
    interval: summary.interval,
    // Sampling weights bring their own sandwich.
    covariance: summary.covariance === "sandwich" ? undefined : summary.covariance,
    cluster: clusters && "c",
    signal: options.signal,
  };
  return { shared, settings };
}

/** A crude fit's summary, or the reason why there is none. */
async function fitAlone(
  formula: string,
  table: Record<string, ArrayLike<Cell>>,
  options: FitOptions,
): Promise<Summary | string> {
  try {
    const summary = (await fit(formula, table, options)).summary();
    return summary.status === "stopped" ? "it did not converge." : summary;
  } catch (error) {
    if (error instanceof FastlogitError && error.code !== "aborted") return error.message;
    throw error;
  }
}

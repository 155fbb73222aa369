// From what the model's form holds to a formula and options.
import type { FitOptions } from "fastlogit";
import { inFormula } from "../../shell/column-names.js";
import type { Analysis, Column, Data } from "../protocol.js";
import { type Predictor, termOf } from "./roles.js";
import { confidenceOf } from "./typed-values.js";

/** The controls that hold a part of the formula, or an option in another form. */
interface OtherFields {
  model: string;
  trials?: string;
  exposure?: string;
  matched?: string;
  random?: string;
  terms?: string;
  penalty?: "l1" | "l2";
  confidence?: string;
  resamples?: string;
}

/** What the model's form holds. */
export interface FormContent {
  outcome: Column;
  base: string | undefined;
  order: string[] | undefined;
  predictors: Predictor[];
  /** The values of its named controls. */
  fields: Omit<FitOptions, keyof OtherFields> & OtherFields;
}

/** A model to fit. */
export interface Specification extends Omit<Analysis, "source"> {
  /** The labelled columns whose codes are used as numbers. */
  coded: string[];
}

/** The model that a form asks for. */
export function specificationOf(content: FormContent, data: Data): Specification {
  const { outcome, predictors, fields } = content;
  const hasNumericOutcome = ["linear", "poisson", "trials"].includes(fields.model);
  const numeric = predictors.filter(({ role }) => role !== "factor").map(({ column }) => column);
  const coded = [...(hasNumericOutcome ? [outcome] : []), ...numeric].filter(({ codes }) => codes);
  return {
    formula: formulaOf(content),
    options: optionsOf(content, data),
    resamples: Number(fields.resamples) || undefined,
    coded: coded.map(({ name }) => name),
  };
}

/** The columns that a model may read. As in a fit, letter case does not matter, and a lone dot stands for all. */
export function columnsMentioned(names: string[], formula: string, { fields }: FormContent): string[] {
  const fold = (text: string): string => text.normalize("NFC").toLowerCase();
  const typed = fold([formula, ...Object.values(fields)].join(" "));
  const hasDot = /(?<![\p{L}\p{N}_.])\.(?![\p{L}\p{N}_.])/u.test(typed);
  return hasDot ? names : names.filter((name) => typed.includes(fold(name)));
}

function formulaOf({ outcome, predictors, fields }: FormContent): string {
  const { trials, exposure, matched, random, terms = "" } = fields;
  const events = inFormula(outcome.name);
  const right = [
    ...predictors.map(termOf),
    // A leading plus would be doubled, and the command refuses that as a gap.
    terms.replace(/^\s*\+/, "").trim(),
    exposure && `offset(log(${inFormula(exposure)}))`,
    matched && `strata(${inFormula(matched)})`,
    random && `(1 | ${inFormula(random)})`,
  ];
  const left = trials ? `cbind(${events}, ${inFormula(trials)} - ${events})` : events;
  return `${left} ~ ${right.filter(Boolean).join(" + ") || "1"}`;
}

function optionsOf({ outcome, base, order, predictors, fields }: FormContent, data: Data): FitOptions {
  const { model, trials, exposure, matched, random, terms, penalty, confidence, resamples, ...named } = fields;
  const options: FitOptions = { model: trials ? "binary" : (model as FitOptions["model"]), ...named, order };
  const references = predictors.flatMap(({ column, reference }) => (reference ? [[column.name, reference]] : []));
  if (base) references.push([outcome.name, base]);
  if (references.length > 0) options.reference = Object.fromEntries(references);
  if (confidence) options.confidence = confidenceOf(confidence);
  // A file's own weights apply unless they are turned off.
  if (data.weights) options.weights = named.weights === data.weights ? undefined : (named.weights ?? false);
  if (!penalty) return options;
  // A penalised fit has no standard errors to cluster, but its folds must keep each cluster whole.
  const { cluster, ...rest } = options;
  return { ...rest, [penalty]: "auto", ...(cluster && { cv: { group: cluster } }) };
}

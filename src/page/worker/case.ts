// One case that the user types in: what to ask for, and what the model says of it.
import type { Explanation, Label, Model, PredictionInterval } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import type { Analysis } from "../protocol.js";
import { factsOf } from "./columns.js";
import { fitted, type OnProgress } from "./models.js";

/** A model with more columns than this, as of an embedding, has no case that anyone would type. */
const MOST_FIELDS = 100;

/** The contributions that are listed before the rest are summed. */
const MOST_CONTRIBUTIONS = 10;

const POOLED_LEVEL = "(other)";

/** A column that a case needs. It is a factor if it has `levels`, a number if it has a `range`, and otherwise text. */
export interface CaseField {
  name: string;
  /** An SPSS file's variable label. */
  label?: string | undefined;
  unit?: string | undefined;
  levels?: Label[];
  /** The lowest and the highest value in the file. */
  range?: [number, number];
  /** Whether the model fills a number in if it is left blank. */
  isOptional?: boolean;
}

/** What a model says of a case. */
export interface CasePrediction {
  outcome: string;
  /** Each level's probability, only the event's if binary, or the mean. A penalised model has no intervals. */
  estimates: ({ level?: Label | undefined; estimate: number } & Partial<PredictionInterval>)[];
  confidence: number | undefined;
  /** The column of a random intercept, which is taken as 0. */
  group: string | undefined;
  explanation: Explanation;
  /** Whether the contributions are log odds. */
  isLogOdds: boolean;
}

/** The columns that a model asks of a case. */
export function caseFieldsOf(model: Model, table: FileTable, { options }: Analysis): CaseField[] {
  const { factors = [], matched } = model.summary();
  const isOptional = options.missing === "mean" || options.missing === "zero";
  const names = model.predictorColumns;
  // Matched sets give no intercept, and so no probability.
  if (matched || names.length > MOST_FIELDS) return [];
  return names.map((name) => {
    const { column, labels, range } = factsOf(table, name, options);
    // A factor may know fewer levels than its column has, and one of bands knows none of them.
    const known = factors.find((factor) => factor.name === name)?.levels ?? [];
    const isPooled = known.includes(POOLED_LEVEL);
    const offered = labels.filter((level) => isPooled || known.includes(String(level)));
    const { label, unit } = column;
    return { name, label, unit, ...(offered.length > 0 ? { levels: offered } : range && { range, isOptional }) };
  });
}

/** Predicts and explains one case. */
export async function predictCase(
  { analysis, row }: { analysis: Analysis; row: Record<string, Label | null> },
  onProgress: OnProgress,
): Promise<CasePrediction> {
  const { model } = await fitted(analysis, onProgress);
  const { outcome, positive, link, confidence, coefficients, random, model: family } = model.summary();
  const levels = positive === undefined ? model.levels : [positive];
  const hasIntervals = coefficients.some(({ se }) => se !== undefined);
  const values = hasIntervals ? [model.predictInterval(row)[0]].flat() : pointEstimates(model, row, levels);
  const estimates = values.map((value, index) => ({ level: levels[index], ...value }));
  if (estimates.some(({ estimate }) => Number.isNaN(estimate)))
    throw new Error("The model has no prediction for this case, since one of its values counts as missing.");
  // A multinomial model's linear predictors mean something only against each other.
  const [first, second] = family === "multinomial" ? estimates.toSorted((a, b) => b.estimate - a.estimate) : [];
  const explanation = model.explain(row, { level: first?.level, against: second?.level, top: MOST_CONTRIBUTIONS });
  return {
    outcome,
    estimates,
    confidence,
    group: random?.name,
    explanation,
    isLogOdds: link === "logit" || family === "multinomial",
  };
}

function pointEstimates(
  model: Model,
  row: Record<string, Label | null>,
  levels: readonly Label[],
): { estimate: number }[] {
  if (levels.length === 0) return [{ estimate: model.predict(row)[0] as number }];
  const [probabilities] = model.predictProba(row);
  return levels.map((level) => ({ estimate: probabilities[model.levels.indexOf(level)] }));
}

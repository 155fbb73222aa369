import { Random } from "../data/random.js";
import { heavyTail } from "../data/variations.js";
import type { Model } from "../race/objective.js";
import { drawOutcome, type Link, links } from "./simulation.js";

type Column = (number | string | null)[];

/** The options that a problem may have. R reads the same ones. */
export interface ProblemOptions {
  model: Model;
  link?: Link;
  intercept?: boolean;
  reference?: "last";
  weights?: string;
  weightKind?: "frequency" | "sampling";
  information?: "expected";
  covariance?: "hc0" | "hc1" | "hc3";
  cluster?: string;
  interval?: "profile";
  firth?: boolean;
  scale?: string;
  nominal?: string;
}

/** The arguments of one call of `fit`. */
export interface TableProblem {
  formula: string;
  table: Record<string, Column>;
  options: ProblemOptions;
}

/** A problem that is being drawn. `scores` are the true linear predictors: one, or one for each class. */
interface Draft {
  random: Random;
  rows: number;
  table: Record<string, Column>;
  terms: string[];
  scores: Float64Array[];
}

/** Problem `index` of a seed's sequence. It does not depend on the problems before it. */
export function randomProblem(seed: number, index: number): TableProblem {
  const random = new Random(seed * 1_000_003 + index);
  const options = randomOptions(random);
  const { model, link = "logit" } = options;
  // These models can lack a maximum in ways that no linear program finds, so they get data that have one.
  const isMild = options.scale !== undefined || options.nominal !== undefined;
  const rows = random.pick(isMild ? [300, 600] : [15, 25, 40, 60, 100, 150, 250, 400]);
  const levels = model === "binary" ? 2 : random.pick([3, 3, 4, 5]);
  const scores = Array.from({ length: model === "multinomial" ? levels : 1 }, () => new Float64Array(rows));
  const draft: Draft = { random, rows, table: {}, terms: [], scores };

  addPredictors(draft, isMild);
  if (isMild) addFactor(draft, "g", random.pick([2, 3]), 0);
  // The larger spreads bring the classes near to separation, or past it.
  const spread = isMild ? 1 : random.pick([0.3, 1, 1, 1, 2, 2, 4, 10]);
  for (const score of scores) score.set(score.map((value) => (spread * value) / Math.sqrt(draft.terms.length)));
  if (model !== "multinomial" && random.chance(0.2)) addOffset(draft);

  const thresholds = Array.from({ length: levels - 1 }, (_, k) => Math.max(1, spread / 2) * (k - (levels - 2) / 2));
  const unit = model === "linear" ? 10 ** random.pick([-3, 0, 0, 4]) : 1;
  draft.table.y = column(draft, (row) => {
    return (
      unit *
      drawOutcome(
        random,
        { model, link, thresholds },
        scores.map((score) => score[row]),
      )
    );
  });
  if (random.chance(0.3)) blankCells(draft);
  if (random.chance(0.35)) {
    options.weights = "w";
    const isSampled = !options.interval && !options.firth && random.chance(0.4);
    options.weightKind = isSampled ? "sampling" : "frequency";
    draft.table.w = column(draft, () => (isSampled ? Math.exp(random.normal()) : random.pick([0, 1, 1, 1, 2, 3, 7])));
  }
  if (options.cluster) draft.table.id = column(draft, () => Math.floor((random.uniform() * rows) / 3));
  return { formula: `y ~ ${draft.terms.join(" + ")}`, table: draft.table, options };
}

function randomOptions(random: Random): ProblemOptions {
  const model = random.pick<Model>(["binary", "binary", "binary", "ordinal", "ordinal", "multinomial", "linear"]);
  const hasLink = model === "binary" || model === "ordinal";
  const robust: Partial<ProblemOptions>[] = [{ covariance: "hc0" }, { covariance: "hc1" }, { cluster: "id" }];
  const extras: Record<Model, Partial<ProblemOptions>[]> = {
    binary: [...robust, { covariance: "hc3" }, { interval: "profile" }, { firth: true, link: "logit" }],
    ordinal: [...robust, { interval: "profile" }, { scale: "g" }, { nominal: "g" }],
    multinomial: robust,
    linear: [...robust, { covariance: "hc3" }],
  };
  return {
    model,
    ...(hasLink && { link: random.pick(["logit", ...links]) }),
    ...(hasLink && random.chance(model === "binary" ? 0.6 : 0.15) && { information: "expected" }),
    ...(model !== "ordinal" && random.chance(0.1) && { intercept: false }),
    ...(random.chance(0.15) && { reference: "last" }),
    ...(random.chance(0.35) && random.pick(extras[model])),
  };
}

function column<T>({ rows }: Draft, cell: (row: number) => T): T[] {
  return Array.from({ length: rows }, (_, row) => cell(row));
}

/** Adds a column's effect on each true score, with a normal slope. */
function addEffect({ random, scores }: Draft, values: number[]): void {
  for (const score of scores) {
    const slope = random.normal();
    for (const [row, value] of values.entries()) score[row] += slope * value;
  }
}

function addPredictors(draft: Draft, isMild: boolean): void {
  const { random, rows, terms, table } = draft;
  const numbers = Array.from({ length: random.pick(rows < 40 ? [1, 2] : [1, 2, 3, 5]) }, (_, j) => {
    return addNumber(draft, `x${j + 1}`);
  });
  const factors = ["a", "b"].slice(0, random.pick(rows < 40 ? [0, 1] : [0, 1, 1, 2]));
  const codes = factors.map((name) =>
    addFactor(draft, name, random.pick([2, 3, 4]), isMild ? 0 : random.pick([0, 1, 2])),
  );
  if (random.chance(0.12)) {
    // A sum with a power of two is rounded once, so the column is dependent to the last bit or so.
    table.sum = column(draft, (row) => 2 * Number(table.x1[row]) + Number(table.x2?.[row] ?? 0));
    terms.push("sum");
  }
  if (codes.length > 0 && random.chance(0.3)) {
    addEffect(
      draft,
      column(draft, (row) => numbers[0][row] * Number(codes[0][row] === 1)),
    );
    terms.push("x1:a");
  }
  if (codes.length > 1 && !isMild && random.chance(0.3)) terms.push("a:b");
}

/** Adds a numeric column in arbitrary units, and returns it in standard ones. */
function addNumber(draft: Draft, name: string): number[] {
  const { random } = draft;
  const draw = random.pick([
    () => random.normal(),
    () => random.normal(),
    () => Math.exp(random.normal()) - 1,
    () => heavyTail(random) / 2,
    () => Math.round(1.5 * random.normal()),
  ]);
  const values = column(draft, draw);
  const [shift, unit] = [random.pick([0, 0, 0, 3, 1000]), 10 ** random.pick([-6, -2, 0, 0, 0, 3, 8])];
  draft.table[name] = values.map((value) => (value + shift) * unit);
  draft.terms.push(name);
  addEffect(draft, values);
  return values;
}

/** Adds a text column whose level k has the frequency (k + 1)^-skew, and returns its codes. */
function addFactor(draft: Draft, name: string, levels: number, skew: number): number[] {
  const codes = column(
    draft,
    draft.random.sampler(levels, (level) => (level + 1) ** -skew),
  );
  for (let level = 1; level < levels; level++)
    addEffect(
      draft,
      codes.map((code) => Number(code === level)),
    );
  draft.table[name] = codes.map((code) => "pqrs"[code]);
  draft.terms.push(name);
  return codes;
}

function addOffset(draft: Draft): void {
  const offsets = column(draft, () => draft.random.normal() / 2);
  for (const [row, offset] of offsets.entries()) draft.scores[0][row] += offset;
  draft.table.o = offsets;
  draft.terms.push("offset(o)");
}

function blankCells({ random, table }: Draft): void {
  for (const [name, cells] of Object.entries(table))
    table[name] = cells.map((cell) => (random.chance(0.03) ? null : cell));
}

// A plain sentence for each effect. A coefficient is the effect of one change only if nothing else in the model moves
// with that change, so each sentence says where it holds, or that its coefficient cannot be read alone.

import { present } from "../../core/present.js";
import type { Design, Variable } from "../../design/design.js";
import { columnsIn } from "../../design/expression.js";
import type { Summary } from "../../results/summary.js";
import { confidenceLevel } from "../tables/estimates.js";
import { isPenalised } from "../tables/facts.js";
import { wordsOf } from "../tables/families/registry.js";
import { shortList, termName } from "../tables/names.js";
import { ratioWords } from "../tables/ratios.js";
import { type Comparison, type Effect, type Ingredient, isCondition, isScaleTerm, type Numbers } from "./effects.js";
import { journalP, writeNumbers } from "./intervals.js";
import type { Names } from "./names.js";

/** What sentences are made from. */
export interface Context {
  summary: Summary;
  /** The formula's terms. Unnamed predictors never interact or share a column, and need none. */
  design: Omit<Design, "outcome">;
  names: Names;
}

/** A change of one variable in words, and how many units of its column that is. */
interface Change {
  text: string;
  units: number;
}

/** How a slope is put into words. */
interface Reading {
  /** What changes, such as `the odds of y = 1`. */
  subject: string;
  /** Whether the slope's exponential multiplies the subject. Otherwise the slope is added to it. */
  isRatio: boolean;
  /** What a rise of the subject makes more likely, where the subject is a score that does not say so itself. */
  event?: string;
}

/** What holds for all the sentences of a model. */
export function preamble(summary: Summary): string {
  return present([
    (summary.terms?.length ?? summary.slopes.total) > 1 && "Each comparison holds the other predictors fixed.",
    "These are associations, which need not be causes.",
    wordsOf(summary).preamble?.(summary),
    isPenalised(summary) && "The penalty shrinks the effects, so they have no limits or tests.",
    summary.classWeights && "They are those under the class weights.",
    summary.aliased && "An aliased term's effect is included in those of the terms that it repeats.",
    summary.status === "stopped" && "The fit stopped before it converged, so the numbers are not final.",
  ]).join(" ");
}

/** The sentences of one comparison, in the model's order. */
export function sentencesOf(comparison: Comparison, context: Context): string[] {
  const { effects, omitted } = comparison;
  const { summary } = context;
  const removed = effects.filter(({ state }) => state === "zero").map(({ name }) => termName(summary, name));
  const sentences = effects
    .filter(({ state }) => state !== "reference" && state !== "zero")
    .map((effect) => sentenceOf(effect, readingOf(comparison, summary, effect.cut), context));
  return present([
    ...new Set(sentences),
    removed.length > 0 &&
      `The penalty leaves ${shortList(removed)} without an effect on ${readingOf(comparison, summary).subject}.`,
    omitted > 0 && `The ${omitted} weakest slopes are not described.`,
    ...(summary.textTerms ?? []).map((term) => `${term} acts through its words; a table lists the most telling ones.`),
  ]);
}

function readingOf({ target, isSpread }: Comparison, summary: Summary, cut?: Effect["cut"]): Reading {
  const { link, outcome, scaleTerms } = summary;
  const event = cut ? `${outcome} above ${cut.name}` : target;
  const ratio = ratioWords(summary);
  if (isSpread) return { subject: "the spread of the latent score", isRatio: true };
  // A shift of a score whose spread changes too may raise one cut's chance and lower another's.
  if (scaleTerms) return { subject: `the latent score${cut ? ` for ${event}` : ""}`, isRatio: false };
  if (ratio) return { subject: `the ${ratio.quantity} of ${event}`, isRatio: true };
  if (!link) return { subject: `the mean of ${target}`, isRatio: false };
  return { subject: `the ${link} score for ${event}`, isRatio: false, event };
}

function sentenceOf(effect: Effect, reading: Reading, context: Context): string {
  const { summary, names } = context;
  const name = termName(summary, effect.name);
  if (effect.state === "aliased") return `${name} is a combination of earlier terms, so it has no estimate of its own.`;
  if (effect.state === "diverging") {
    const { limits } = writeNumbers(effect.numbers, reading.isRatio, true);
    const bound = limits ? ` Its ${confidenceLevel(summary)} CI is ${limits}.` : "";
    return `The data are separated, so the effect of ${name} on ${reading.subject} has no finite estimate.${bound}`;
  }
  const isChanged = ({ variable, reference }: Ingredient): boolean => !variable.levels || reference >= 0;
  const changed = effect.ingredients.filter(isChanged);
  if (changed.length === 0) return `${name} is that group's own intercept, not a comparison with a reference level.`;
  const own = sideOf(effect, context);
  const tangle = changed.map(({ variable }) => tangleOf(variable, own)).find(Boolean);
  if (tangle) return tangle;
  const zeros = conditionsOf(effect, changed, own, names);
  if (!zeros) return `${name} overlaps with another term, so its coefficient cannot be read alone.`;
  const groups = effect.ingredients
    .filter((part) => !isChanged(part))
    .map((part) => levelText(part, part.place, names));
  const conditions = [...groups, ...zeros];
  const changes = changed.map((part) => changeOf(part, context));
  const numbers = scaled(
    effect.numbers,
    changes.reduce((product, { units }) => product * units, 1),
  );
  const texts = changes.map(({ text }) => text);
  const claim =
    texts.length === 1 ? simpleClaim(texts[0], numbers, reading, summary) : jointClaim(texts, numbers, reading);
  const sentence = conditions.length > 0 ? `where ${listed(conditions)}, ${claim}` : claim;
  return `${sentence[0].toUpperCase()}${sentence.slice(1)}${evidence(numbers, reading, summary)}`;
}

/** The part of the design that adds up with an effect: the formula's, or the scale's. Other terms are left empty. */
function sideOf(effect: Effect, { design, summary }: Context): Context["design"] {
  const isSpread = isScaleTerm(summary, effect.term);
  return {
    variables: design.variables,
    terms: design.terms.map((parts, term) => (isScaleTerm(summary, term) === isSpread ? parts : [])),
    offsets: isSpread ? [] : design.offsets,
  };
}

/** A variable that cannot change alone, because it is a polynomial or shares a column with another. */
function tangleOf(variable: Variable, { variables, terms, offsets }: Context["design"]): string | undefined {
  const columns = columnsIn(variable.value);
  const used = new Set(terms.flat().map(([place]) => variables[place]));
  const sharers = [...used, ...offsets].filter(({ value }) =>
    columnsIn(value).some((column) => columns.includes(column)),
  );
  if (sharers.length <= 1 && !variable.basis) return undefined;
  const shared = columns.filter(
    (column) => sharers.length === 1 || sharers.filter(({ value }) => columnsIn(value).includes(column)).length > 1,
  );
  const through = listed(sharers.map(({ name }) => name));
  return `The effect of ${listed([...new Set(shared)])} comes through ${through}, whose coefficients cannot be read one by one. A plot of the predictions shows it.`;
}

/** Where every other term that holds the changed variables is 0, or nothing if there is no such place to name. */
function conditionsOf(
  effect: Effect,
  changed: Ingredient[],
  design: Context["design"],
  names: Names,
): string[] | undefined {
  const { variables, terms } = design;
  const isOwn = (variable: Variable): boolean =>
    effect.ingredients.some((part) => part.variable.name === variable.name);
  const conditions = new Set<string>();
  for (const [term, parts] of terms.entries()) {
    const holds = ({ variable }: Ingredient): boolean =>
      parts.some(([place]) => variables[place].name === variable.name);
    if (term === effect.term || !changed.every(holds)) continue;
    const zeros = parts.flatMap(([place, reference]) => {
      const variable = variables[place];
      if (isOwn(variable) || variable.basis || variable.words) return [];
      if (!variable.levels) return `${variable.name} = 0`;
      return reference >= 0 ? levelText({ variable }, reference, names) : [];
    });
    if (zeros.length === 0) return undefined;
    for (const zero of zeros) conditions.add(zero);
  }
  return [...conditions];
}

function levelText({ variable: { name, levels = [] } }: Pick<Ingredient, "variable">, place: number, names: Names) {
  return `${name} = ${names.level(name, levels[place])}`;
}

function changeOf(part: Ingredient, { names }: Context): Change {
  const { name, value, levels } = part.variable;
  if (levels) {
    const reference = names.level(name, levels[part.reference]);
    return { text: `having ${levelText(part, part.place, names)} rather than ${reference}`, units: 1 };
  }
  if (isCondition(value)) return { text: `having ${name.replace(/^I\((.*)\)$/, "$1")} rather than not`, units: 1 };
  // The parser writes log2 and log10 as a natural logarithm over a constant.
  const [inner, divisor] = Array.isArray(value) && value[0] === "/" ? [value[1], value[2]] : [value, 1];
  if (Array.isArray(inner) && inner[0] === "log" && typeof inner[1] === "string" && typeof divisor === "number") {
    return { text: `each doubling of ${inner[1]}`, units: Math.LN2 / divisor };
  }
  return { text: `each additional unit of ${names.column(name)}`, units: 1 };
}

function scaled({ estimate, lower, upper, p }: Numbers, units: number): Numbers {
  const [from, to] = (units < 0 ? [upper, lower] : [lower, upper]).map((limit) => limit && limit * units);
  return { estimate: estimate * units, lower: from, upper: to, p };
}

function simpleClaim(change: string, numbers: Numbers, { subject, isRatio, event }: Reading, summary: Summary): string {
  const { estimate } = writeNumbers(numbers, isRatio);
  if (isRatio) return `${change} goes with ${estimate} times ${subject}`;
  if (event === undefined) return `${change} goes with a change of ${estimate} in ${subject}`;
  const direction = numbers.estimate === 0 ? "the same" : numbers.estimate > 0 ? "a greater" : "a smaller";
  return `${change} goes with ${direction} chance of ${event}: the ${summary.link} score changes by ${estimate}`;
}

/** An interaction says how one effect differs along another variable. */
function jointClaim(changes: string[], numbers: Numbers, { subject, isRatio }: Reading): string {
  const others = changes.slice(0, -1);
  const effect = others.length === 1 ? `the effect of ${others[0]}` : `the interaction of ${listed(others)}`;
  const amount = (isRatio ? "a factor of " : "") + writeNumbers(numbers, isRatio).estimate;
  return `${changes.at(-1)} changes ${effect} on ${subject} by ${amount}`;
}

function evidence(numbers: Numbers, { isRatio }: Reading, summary: Summary): string {
  const { estimate, lower = estimate, upper = estimate, p } = numbers;
  const { limits } = writeNumbers(numbers, isRatio);
  if (!limits) return ".";
  const test = p === undefined ? "" : `; p ${journalP(p).replace(/^([<>]?)/, (sign) => `${sign || "="} `)}`;
  const doubt = lower <= 0 && upper >= 0 ? " The data are also compatible with no difference." : "";
  return ` (${confidenceLevel(summary)} CI ${limits}${test}).${doubt}`;
}

function listed(texts: readonly string[]): string {
  return texts.length > 1 ? `${texts.slice(0, -1).join(", ")} and ${texts.at(-1)}` : texts[0];
}

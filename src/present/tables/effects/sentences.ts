// A sentence for each effect, fit for a paper: what is compared with what, where, and adjusted for what.

import { present } from "../../../core/present.js";
import { capitalized } from "../../../core/wording.js";
import type { Change, Curve, Effect, EffectSet, Effects, Numbers } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { designNote } from "../designs.js";
import { confidenceLevel } from "../estimates.js";
import { isPenalised } from "../facts.js";
import { wordsOf } from "../families/registry.js";
import { ABSENT, columnLabel, isSelfExplaining, listed, PRESENT, shortList } from "../names.js";
import { counted, shortest } from "../numbers.js";
import { ratioWords } from "../ratios.js";
import { spokenNumbers, spokenP, writeNumbers } from "./intervals.js";
import { changedName, effectName, isDate, settingText, targetOf, valueText } from "./labels.js";

/** More predictors than this are counted, and not named, as those that an effect is adjusted for. */
const MOST_ADJUSTMENTS = 6;

/** What an effect changes. */
interface Subject {
  /** As in `the odds of Dead`. */
  text: string;
  verb: "was" | "were";
  /** Whether the effect multiplies it. Otherwise it is added. */
  isRatio: boolean;
  /** What one effect on it is called, as in `the odds ratio of Dead`. */
  measure: string;
}

/** What holds for all the sentences of a model. */
export function preamble(summary: Summary, { omittedSets }: Effects): string {
  return present([
    "These are associations, which need not be causes.",
    wordsOf(summary).preamble?.(summary),
    designNote(summary),
    summary.link && !summary.ratio && !summary.scaleTerms && `A higher ${summary.link} score means a greater chance.`,
    isPenalised(summary) && "The penalty shrinks the effects, so they have no confidence intervals or tests.",
    summary.classWeights && "The effects are those under the class weights.",
    summary.status === "stopped" && "The fit stopped before it converged, so the numbers are not final.",
    omittedSets > 0 && `Left out for want of room: ${counted(omittedSets, "further level")} of ${summary.outcome}.`,
  ]).join(" ");
}

/** All sentences of a model, in its order. */
export function sentencesOf(summary: Summary, { sets }: Effects): string[] {
  const sentences = sets.flatMap((set) => {
    const { effects, curves, omitted } = set;
    const removed = new Set(effects.filter(({ state }) => state === "removed").map((one) => effectName(summary, one)));
    const described = effects.filter(({ state }) => state !== "reference" && state !== "removed");
    const { text } = subjectOf(summary, set);
    const unmentioned = new Set(curves);
    const introduce = ({ changes }: Effect): string[] => {
      const curve = curves.find(({ name }) => name === changes[0].to.name);
      return curve && unmentioned.delete(curve) ? [curveSentence(summary, curve, set.isSpread)] : [];
    };
    return present([
      ...described.flatMap((effect) => [...introduce(effect), effectSentence(summary, set, effect)]),
      ...[...unmentioned].map((curve) => curveSentence(summary, curve, set.isSpread)),
      removed.size > 0 && `The penalty leaves ${shortList([...removed])} without an effect on ${text}.`,
      omitted > 0 && `Not described: ${counted(omitted, "further effect")} on ${text}.`,
    ]);
  });
  const texts = (summary.textTerms ?? []).map(
    (term) => `${term} acts through its words; a table lists the most telling ones.`,
  );
  return [...new Set([...sentences, ...texts])];
}

/** Says why a column has no one number. */
export function curveSentence(summary: Summary, { name, through, isCompared }: Curve, isSpread = false): string {
  const measure = (!isSpread && ratioWords(summary)?.name.toLowerCase()) || `effect${isSpread ? " on the spread" : ""}`;
  const instead = isCompared
    ? "Its quartiles are compared with its median."
    : "A plot of the predictions shows its effect.";
  return `There is no single ${measure} for ${columnLabel(summary, name)}, which enters as ${listed(through)}. ${instead}`;
}

/** One effect, with its confidence interval and test, or the reason why it has no estimate. */
export function effectSentence(summary: Summary, set: EffectSet, effect: Effect): string {
  const subject = subjectOf(summary, set, effect.cut);
  const numbers = spokenNumbers(effect);
  const claim =
    effect.state === "estimated"
      ? estimateClause(summary, effect, subject, numbers) + adjustmentText(summary, set, effect)
      : reasonClause(summary, effect, subject);
  const sentence = effect.conditions.length > 0 ? `${whereClause(summary, effect)}, ${claim}` : claim;
  return capitalized(sentence) + evidence(summary, effect, subject, numbers);
}

/** As in `among those with diabetes`, or `where town = Oslo and age = 50 (near its median)`. */
function whereClause(summary: Summary, { conditions }: Effect): string {
  const [{ name }] = conditions;
  const level = conditions.length === 1 ? valueText(summary, conditions[0]) : "";
  const isYesOrNo = summary.factors?.some((factor) => factor.name === name && factor.levels.length === 2);
  if (isYesOrNo && (PRESENT.test(level) || ABSENT.test(level))) {
    return `among those ${PRESENT.test(level) ? "with" : "without"} ${columnLabel(summary, name)}`;
  }
  const settings = conditions.map((one) => settingText(summary, one) + (one.isMedian ? " (near its median)" : ""));
  return `where ${listed(settings)}`;
}

function subjectOf(summary: Summary, set: EffectSet, cut?: number): Subject {
  const target = targetOf(summary, set, cut);
  const ratio = ratioWords(summary);
  const added = (text: string): Subject => ({
    text,
    verb: "was",
    isRatio: false,
    measure: `the difference in ${text}`,
  });
  if (set.isSpread) {
    return { text: "the spread of the latent score", verb: "was", isRatio: true, measure: "the ratio of the spreads" };
  }
  // A shift of a score whose spread changes too may raise one cut's chance and lower another's.
  if (summary.scaleTerms) return added(`the latent score${cut === undefined ? "" : ` for ${target}`}`);
  if (!ratio) return added(summary.link ? `the ${summary.link} score for ${target}` : `the mean of ${target}`);
  return {
    text: `the ${ratio.quantity} of ${target}`,
    verb: ratio.isPlural ? "were" : "was",
    isRatio: true,
    measure: `the ${ratio.name.toLowerCase()} of ${target}`,
  };
}

/** Levels that stand before their column's name, as in `low income`; and after it, as in `stage II` or `age 60`. */
const BEFORE_NAME =
  /^(?:very )?(?:low(?:er)?|high(?:er)?|mid(?:dle)?|medium|moderate|mild|severe|(?:ab)?normal|good|poor|fair|small|large|short|long|early|late|never|ever|former|current|unknown)$/;
const AFTER_NAME = /^(?:[IVX]+|[A-Z])$/;

/** One side of a comparison of groups, in the plainest words that keep its meaning. */
function groupTexts(summary: Summary, { from, to }: Change): string[] {
  const name = columnLabel(summary, to.name);
  const levels = [to, from].map((setting) => valueText(summary, setting));
  if (to.level !== undefined && isSelfExplaining(summary, to.name)) return levels;
  if (levels.every((level) => BEFORE_NAME.test(level))) return levels.map((level) => `${level} ${name}`);
  if (levels.every((level) => AFTER_NAME.test(level))) return levels.map((level) => `${name} ${level}`);
  if (PRESENT.test(levels[0]) && ABSENT.test(levels[1])) return [`those with ${name}`, "those without"];
  return [to, from].map((setting) => settingText(summary, setting));
}

/** The two sides of a change, or the one phrase of a step. */
function sidesOf(summary: Summary, change: Change): string[] {
  const { kind, to, doubling, step } = change;
  const name = changedName(summary, change);
  if (kind === "condition") return [name, "the rest"];
  if (kind !== "unit") return groupTexts(summary, change);
  if (doubling) return [`each doubling of ${name}`];
  const isDays = isDate(summary, step?.column ?? to.name);
  if (step) return [`each increase of ${shortest(step.size)}${isDays ? " days" : ""} in ${name}`];
  return [isDays ? `each later day of ${name}` : `each additional unit of ${name}`];
}

/** As in `Male against Female`. */
function changeText(summary: Summary, change: Change): string {
  return sidesOf(summary, change).join(" against ");
}

/** An interaction says how the effect of its first changes differs along its last. */
function estimateClause(summary: Summary, { changes }: Effect, subject: Subject, numbers: Numbers): string {
  const earlier = changes.slice(0, -1).map((change) => changeText(summary, change));
  let start = `${subject.text} ${subject.verb}`;
  if (earlier.length === 1) start = `${subject.measure} for ${earlier[0]} was`;
  if (earlier.length > 1) start = `the interaction of ${earlier.join(" with ")} on ${subject.text} was`;
  const { estimate } = writeNumbers(numbers, subject.isRatio);
  const amount = subject.isRatio
    ? `${estimate} times as high`
    : `${estimate.replace(/^−/, "")} ${estimate.startsWith("−") ? "lower" : "higher"}`;
  const [after, before] = sidesOf(summary, changes[changes.length - 1]);
  return `${start} ${amount} for ${after}${before ? ` ${subject.isRatio ? "as" : "than"} for ${before}` : ""}`;
}

function reasonClause(summary: Summary, { changes, state, emptyCell = [] }: Effect, subject: Subject): string {
  const texts = changes.map((change) => changeText(summary, change));
  const start = `the ${texts.length > 1 ? "interaction" : "effect"} of ${texts.join(" with ")} on ${subject.text}`;
  if (state === "diverging") return `${start} has no finite estimate, since the data are separated`;
  const reason =
    state === "empty"
      ? `no row has ${listed(emptyCell.map((setting) => settingText(summary, setting)))}`
      : "the data cannot tell it from the effects of other terms";
  return `${start} cannot be estimated, since ${reason}`;
}

/** The columns that an effect is adjusted for, besides those that it names. */
export function adjustedFor({ predictors }: EffectSet, { changes, conditions }: Effect): string[] {
  const named = new Set([...changes.map(({ to }) => to), ...conditions].map(({ name }) => name));
  return [...new Set(predictors.flatMap(({ name, columns }) => (named.has(name) ? [] : columns)))].filter(
    (column) => !named.has(column),
  );
}

/** Under these designs an effect holds for a given group, and is not that of the whole population. */
function withinText(summary: Summary): string {
  if (summary.matched) return ", within matched sets";
  return summary.random ? `, conditional on ${columnLabel(summary, summary.random.name)}` : "";
}

/** As in `, adjusted for age and sex`, or nothing. */
export function adjustmentText(summary: Summary, set: EffectSet, effect: Effect): string {
  const others = adjustedFor(set, effect).map((name) => columnLabel(summary, name));
  const count = others.length + set.unlisted;
  const within = withinText(summary);
  if (count === 0) return within;
  return `, adjusted for ${count > MOST_ADJUSTMENTS ? `the ${count} other predictors` : listed(others)}${within}`;
}

/** The end of a sentence. */
function evidence(summary: Summary, { state, isWald }: Effect, { isRatio }: Subject, numbers: Numbers): string {
  const { estimate, interval } = writeNumbers(numbers, isRatio, state === "diverging");
  if (!interval) return ".";
  const { lower = NaN, upper = NaN, p } = numbers;
  // The sentence says "lower" in place of a minus sign, so the signed difference is repeated beside its interval.
  const signed = !isRatio && state === "estimated" && estimate.startsWith("−") ? `difference ${estimate}, ` : "";
  const test = p === undefined ? "" : `; ${spokenP(p)}`;
  const doubt = lower <= 0 && upper >= 0 ? " The data are also compatible with no difference." : "";
  return ` (${signed}${confidenceLevel(summary)} ${isWald ? "Wald " : ""}CI ${interval}${test}).${doubt}`;
}

// The table that a paper needs: counts, reference rows, crude beside adjusted effects, and a test of each variable.

import { present } from "../../core/present.js";
import { capitalized, type Vocabulary, wordPhrase } from "../../core/wording.js";
import type { Effect, EffectSet } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import type { Observations } from "../inputs/observations.js";
import type { ModelView } from "../inputs/view.js";
import { methodNotes, rowNotes } from "../tables/effects/cautions.js";
import { effectCell, journalP, sharedDecimals } from "../tables/effects/intervals.js";
import { effectsTitle, intervalSuffix } from "../tables/effects/labels.js";
import { isPenalised } from "../tables/facts.js";
import { outcomeLabel } from "../tables/names.js";
import { ratioWords } from "../tables/ratios.js";
import { type Note, type OutlineRow, outlineTable, type Section } from "../tables/section.js";
import { countColumns, countsNote, rowTallier, summaryTallier } from "./counts.js";
import type { Crude } from "./crude.js";
import { type Finding, type FindingSet, isUnadjusted } from "./findings.js";
import type { OverallTest } from "./overall.js";

/** What the paper's table is made from. Without observations it has fewer counts. */
export interface PaperInputs {
  view: ModelView;
  observations: Observations | undefined;
  crude: Crude | undefined;
  vocabulary: Vocabulary | undefined;
}

/** A column of estimates with its column of p-values: the model's own, or the crude ones. */
interface EstimateColumn {
  /** As in `Adjusted`. Empty where there is nothing to adjust for. */
  name: string;
  effectOf(effect: Effect): Effect | undefined;
  testOf(finding: Finding): OverallTest | undefined;
}

/** One table for each set of effects. */
export function paperTables(sets: FindingSet[], inputs: PaperInputs): Section[] {
  const { view, observations, crude } = inputs;
  const summary = view.summary();
  const tallyOf = observations ? rowTallier(view, observations) : summaryTallier(summary);
  const measure = ratioWords(summary)?.abbreviation ?? "coefficient";
  return sets.flatMap((findingSet) => {
    const { set, findings } = findingSet;
    const adjusted = isPenalised(summary) ? "Penalised" : isUnadjusted(summary, [set]) ? "" : "Adjusted";
    const columns: EstimateColumn[] = present([
      crude && {
        name: "Crude",
        effectOf: (effect: Effect) => crude.estimates.get(effect),
        testOf: ({ effects }: Finding) => crude.tests.get(effects[0]),
      },
      { name: adjusted, effectOf: (effect: Effect) => effect, testOf: ({ overall }: Finding) => overall },
    ]);
    const counts = countColumns(summary, set, tallyOf);
    const header = [
      "Variable",
      ...counts.map(([heading]) => heading),
      ...columns.flatMap(({ name, effectOf }) => [
        capitalized(`${name} ${measure}${intervalSuffix(summary, present(set.effects.map(effectOf)))}`.trim()),
        "p",
      ]),
    ];
    const methods = new Set(present(findings.flatMap((one) => columns.map(({ testOf }) => testOf(one)?.method))));
    const countsOf = (effect?: Effect): string[] => counts.map(([, cell]) => (effect && cell(effect)) ?? "");
    const rows = findings.flatMap((finding) => rowsOf(finding, set, summary, columns, countsOf, methods.size > 1));
    const notes = notesOn(findingSet, columns, [...methods], inputs);
    return outlineTable(effectsTitle(summary, set), header, rows, notes);
  });
}

/** A variable's row, and those beneath it. With `marksWald`, a sign sets Wald's overall tests apart from the others. */
function rowsOf(
  finding: Finding,
  set: EffectSet,
  summary: Summary,
  columns: EstimateColumn[],
  countsOf: (effect?: Effect) => string[],
  marksWald: boolean,
): OutlineRow[] {
  const { name, rows, effects, nonlinearity } = finding;
  const isRatio = !!summary.ratio;
  const decimals = sharedDecimals(
    present(columns.flatMap(({ effectOf }) => effects.map(effectOf))),
    set.effects,
    isRatio,
  );
  const pCell = (p: number | undefined): string => (p === undefined ? "" : journalP(p));
  const cellsOf = (effect: Effect): string[] => [
    ...countsOf(effect.changes[0].kind === "curve" ? undefined : effect),
    ...columns.flatMap(({ effectOf }) => {
      const found = effectOf(effect);
      return found ? [effectCell(found, isRatio, decimals), pCell(found.numbers.p)] : ["", ""];
    }),
  ];
  if (rows.length === 0) return [{ cells: [name, ...cellsOf(effects[0])] }];
  const tests = columns.flatMap(({ testOf }) => {
    const test = testOf(finding);
    return ["", pCell(test?.p) + (marksWald && test?.method === "Wald" ? "‡" : "")];
  });
  const first = [name, ...countsOf(effects[0].changes[0].kind === "curve" ? effects[0] : undefined), ...tests];
  const below = rows.map((row) => [row.name, ...cellsOf(row.effect)]);
  if (nonlinearity) below.push(["Nonlinearity", ...first.slice(2).fill(""), pCell(nonlinearity.p)]);
  return [{ cells: first }, ...below.map((cells) => ({ cells, isIndented: true }))];
}

/** What a crude fit has, and what it lacks of the model's. */
function crudeNote(summary: Summary, effects: Effect[]): string {
  const partners = effects.some(({ conditions }) => conditions.length > 0)
    ? " or with those that it interacts with"
    : "";
  const lacking = present([
    isPenalised(summary) && "a penalty",
    summary.classWeights && "class weights",
    summary.scaleTerms && "scale terms",
  ]);
  return `Crude: each variable alone${partners}, on the same rows${lacking.length > 0 ? `, without ${lacking.join(" or ")}` : ""}.`;
}

function overallNote(summary: Summary, { set }: FindingSet, methods: OverallTest["method"][]): Note {
  if (methods.length === 0) return false;
  const [first] = methods.length > 1 ? methods.filter((method) => method !== "Wald") : methods;
  const scope = set.levels ? `, over all levels of ${outcomeLabel(summary)}` : "";
  return `A p without an estimate is the variable's overall ${first} test${methods.length > 1 ? " (‡ Wald test)" : ""}${scope}.`;
}

function notesOn(
  findingSet: FindingSet,
  columns: EstimateColumn[],
  methods: OverallTest["method"][],
  { view, observations, crude, vocabulary }: PaperInputs,
): Note[] {
  const summary = view.summary();
  const { set, findings } = findingSet;
  const ratio = ratioWords(summary);
  const crudeEffects = present(set.effects.map((effect) => crude?.estimates.get(effect)));
  const adjusted = columns[columns.length - 1].name;
  return [
    present([
      ratio && `${ratio.abbreviation}: ${ratio.name.toLowerCase()}.`,
      intervalSuffix(summary, [...set.effects, ...crudeEffects]) && "CI: confidence interval.",
      crude && crudeNote(summary, set.effects),
      adjusted && `${adjusted}: all terms together.`,
      overallNote(summary, findingSet, methods),
      findings.some(({ nonlinearity }) => nonlinearity) &&
        "Nonlinearity: Wald test that the spline is a straight line.",
      countsNote(summary, set, !!observations),
    ]).join(" "),
    ...methodNotes(summary),
    ...rowNotes(summary, set, crudeEffects),
    ...(crude?.failures ?? []).map((failure) => wordPhrase(failure, vocabulary)),
    !observations && "Crude estimates and the outcome's counts by level are left out, since they need the data.",
  ];
}

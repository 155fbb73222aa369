import type { Label } from "../core/data.js";
import { FastlogitError, refuseData, refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { quote, quoteList } from "../core/wording.js";
import { type Cases, labelsOf, plainType, selectCases, sumOffsets } from "./cases.js";
import { type Columns, labelOf } from "./columns.js";
import type { Design } from "./design.js";
import { encodingOf, type Layout } from "./encoding.js";
import { contrastsOf } from "./formula/expansion.js";
import { specifyRoles } from "./formula/roles.js";
import { columnsIn, columnsOf, type Source } from "./formula/variables.js";
import type { FrameOptions, ModelFrame } from "./frame-options.js";
import { codeValues, sortCoded } from "./levels.js";
import { isDeclaredFactor, type Predictor, predictorOf } from "./predictors.js";
import { mergedWarnings } from "./suspicions.js";

/** Applies a formula to a table: checks both, and keeps the usable rows. The table's arrays may be borrowed. */
export function modelFrame(formula: string, data: TableInput, options: FrameOptions): ModelFrame {
  const { outcome, sources, terms, offsets, intercept, roles } = specifyRoles(formula, data, options);
  const cases = selectCases(data, outcome, [...sources, ...offsets], options);
  const { table } = cases;
  if (!table.rows) refuseEmpty(cases);
  const isFactorOutcome = isDeclaredFactor(outcome, options.factors);
  if (!isFactorOutcome) plainType(outcome, cases);
  const y = labelsOf(outcome, cases) as ArrayLike<Label>;
  const order = table.info?.[outcome.name]?.order;
  const predictors = sources.map((source) => predictorOf(source, cases, options));
  checkReferences(options, outcome, predictors);
  const isFactor = predictors.map(({ coded }) => coded !== undefined);
  const layout: Layout = {
    table,
    terms,
    roles,
    contrasts: [false, true].flatMap((isScale) =>
      contrastsOf(
        terms.filter((_, t) => (roles[t] === "scale") === isScale),
        isFactor,
        intercept,
      ),
    ),
    offsets: offsets.map(({ name, value }) => ({ name, value })),
    outcome: { name: outcome.name, value: outcome.value, type: typeof y[0] as Design["outcome"]["type"] },
  };
  return {
    formula,
    outcomeName: outcome.name,
    y,
    order: order && (sortCoded(codeValues(y), order).levels as Label[]),
    isFactorOutcome,
    intercept,
    weights: cases.weights,
    offsets: sumOffsets(offsets, table),
    groups: options.group === undefined ? undefined : groupsOf(options.group, table),
    clusters: options.cluster === undefined ? undefined : labelsOf({ name: "", value: options.cluster }, cases),
    cases: cases.counts,
    units: unitsOf(columnsOf([outcome, ...sources, ...offsets]), table),
    warnings: mergedWarnings(predictors),
    learn(rows) {
      const learnt = predictors.map((predictor) => predictor.learn(rows));
      return encodingOf(layout, learnt, rows);
    },
    variables: () => rawVariables(predictors, offsets, cases),
  };
}

function refuseEmpty({ counts, emptiest }: Cases): never {
  if (counts.used) refuseData("Every usable row has weight 0; give some rows a weight above 0.");
  if (emptiest === undefined) refuseData("The table has no rows; add some.");
  refuseData(
    `No row is usable: all ${counts.dropped} have a missing value, most often in ${quote(emptiest)}. Fill that column in, or leave it out of the formula.`,
  );
}

function checkReferences({ reference }: FrameOptions, outcome: Source, predictors: Predictor[]): void {
  if (typeof reference !== "object") return;
  const known = [...predictors.flatMap(({ coded, source }) => (coded ? source.name : [])), outcome.name];
  const unknown = Object.keys(reference).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  refuseOption(
    `The option reference names ${quote(unknown)}, which is not a factor of the formula. Use ${quoteList(known)}; or, if it is a column of codes, write factor() around it.`,
  );
}

function groupsOf(name: string, table: Columns): (Label | null)[] {
  const groups = Array.from(table.cells(name), labelOf);
  const gap = groups.indexOf(null);
  if (gap < 0) return groups;
  throw new FastlogitError("missing-value", `The group ${quote(name)} is missing in ${table.place(gap)}; fill it in.`);
}

function unitsOf(names: string[], { info }: Columns): Record<string, string> | undefined {
  const units = names.flatMap((name) => (info?.[name]?.unit ? [[name, info[name].unit]] : []));
  return units.length ? Object.fromEntries(units) : undefined;
}

function rawVariables(predictors: Predictor[], offsets: Source[], cases: Cases): ArrayLike<number>[] {
  const variables: ArrayLike<number>[] = [];
  const numeric = columnsOf(offsets);
  for (const { source, coded } of predictors) {
    if (coded || source.kind === "text") variables.push((coded ?? codeValues(labelsOf(source, cases))).codes);
    else numeric.push(...columnsIn(source.value));
  }
  return variables.concat([...new Set(numeric)].map(cases.table.numbers));
}

// Which rows belong together: in matched sets, in the groups of a random intercept, or in a survey's strata and units.

import type { Label } from "../core/data.js";
import { formatIsoDate } from "../core/dates.js";
import { refuseData } from "../core/error.js";
import { pick, range, tabulate } from "../core/vectors.js";
import { column, option, phrase, quoteList } from "../core/wording.js";
import type { Cases } from "./cases.js";
import { type Coded, codeValues, renameLevels, selectCoded } from "./codes.js";
import { type ColumnScan, scanColumn } from "./column-scan.js";
import type { GroupingTerm, Variable } from "./design.js";
import { keyOf } from "./level-index.js";
import type { DesignOptions } from "./options.js";
import { mergeSpellings } from "./similar-levels.js";

/** The matched sets or the groups of the usable rows. */
export interface Grouping extends GroupingTerm, Coded {
  /** Its columns in words. */
  name: string;
  /** How new rows find their group: a factor of the first column, whose levels are `levels` if that is the only one. */
  variable: Variable;
}

/** A stratified sample. Its units are drawn with replacement, within each stratum. */
export interface Survey {
  /** The column of the strata. */
  name: string;
  /** The stratum of each usable row. */
  strata: Coded;
  /** The unit of each usable row. Left out where each row is one. */
  units: Coded | undefined;
  /** The number of units in each of those strata, with those that have no usable row. */
  sizes: Int32Array;
}

/** A column of names, with `null` in its gaps. They are often IDs, in which letter case matters unless the user says otherwise. */
function identities({ labels, numbers, type, isDate }: ColumnScan, { similarLevels = "keep" }: DesignOptions): Coded {
  if (labels && !isDate)
    return mergeSpellings(type === "mixed" ? renameLevels(labels, keyOf) : labels, [], similarLevels);
  return renameLevels(codeValues(numbers as Float64Array), (value): Label | null =>
    Number.isNaN(value) ? null : isDate ? (formatIsoDate(value) ?? value) : value,
  );
}

/** The combinations of two columns, named by numbers. */
function crossed(outer: Coded, inner: Coded): Coded {
  return codeValues(tabulate(outer.codes.length, (row) => outer.codes[row] * inner.levels.length + inner.codes[row]));
}

/** The cases must have been selected with the term's columns among the `identifiers`. */
export function groupingIn(term: GroupingTerm, cases: Cases, options: DesignOptions): Grouping {
  const scans = term.columns.map((name) => cases.scanOf(name) as ColumnScan);
  const coded = scans.map((scan) => identities(scan, options)).reduce(crossed);
  const [name] = term.columns;
  const variable: Variable = {
    name,
    value: name,
    levels: coded.levels,
    similarLevels: options.similarLevels ?? "keep",
    ...(scans[0].isDate && { isDate: true }),
  };
  return { ...term, ...coded, name: term.columns.join(" and "), variable };
}

/**
 * The design is that of the whole table. A row that is dropped or outside the subset has a score of 0, and its unit still
 * counts (Lumley 2010, section 2.4).
 */
export function surveyIn(name: string, { source, rowIndices }: Cases, options: DesignOptions): Survey {
  const { cluster } = options;
  const allStrata = identities(scanColumn(source, name), options);
  const clusters = cluster === undefined ? undefined : identities(scanColumn(source, cluster), options);
  const allUnits = clusters && crossed(allStrata, clusters);
  const allSizes = new Int32Array(allStrata.levels.length);
  const isCounted = new Uint8Array(allUnits?.levels.length ?? source.rows);
  for (let row = 0; row < source.rows; row++) {
    const unit = allUnits ? allUnits.codes[row] : row;
    if (isCounted[unit] || clusters?.levels[clusters.codes[row]] === null) continue;
    isCounted[unit] = 1;
    allSizes[allStrata.codes[row]]++;
  }

  const rows = rowIndices ?? range(source.rows);
  const used = selectCoded({ levels: [...range(allSizes.length)], codes: allStrata.codes }, rows);
  const strata = { levels: pick(allStrata.levels, used.levels), codes: used.codes };
  const sizes = pick(allSizes, used.levels);
  const lonely = strata.levels.filter((_, stratum) => sizes[stratum] === 1);
  if (lonely.length > 0) {
    refuseData(
      phrase`${lonely.length > 1 ? "The strata" : "The stratum"} ${quoteList(lonely)} of ${column(name)} ${lonely.length > 1 ? "each have" : "has"} only one sampling unit, from which no variance can be estimated.`,
      "merge such a stratum with a similar one",
      phrase`give the whole sample, and choose any subgroup with ${option("subset")}`,
    );
  }
  return { name, strata, units: allUnits && selectCoded(allUnits, rows), sizes };
}

/** The number of sampling units that have a usable row. */
export function unitCount({ strata, units }: Survey): number {
  return units ? units.levels.length : strata.codes.length;
}

/** The columns that say which rows belong together, other than that of the clusters. */
export function identifiersOf(grouping: GroupingTerm | undefined, surveyStrata: string | undefined): string[] {
  return [...(grouping?.columns ?? []), ...(surveyStrata === undefined ? [] : [surveyStrata])];
}

import * as v from "valibot";
import { refuse, refuseOption } from "../core/error.js";
import { checkOptions, type Declarations } from "../core/options.js";
import { text } from "../core/schema.js";
import { option, phrase, useOption } from "../core/wording.js";
import type { ModelParameters } from "../model/parameters.js";
import { checkHasProbabilities } from "../model/predictions.js";
import { DIALECT_NAMES, DIALECTS, type Dialect, type DialectName } from "./dialects.js";
import { type Step, sqlFittedValues } from "./fitted-values.js";
import { sqlLinearPredictors } from "./linear-predictors.js";

/** The options of `toSql`. */
export interface SqlOptions {
  /** The database that will run it. */
  dialect: DialectName;
}

/** The options of `toSqlQuery`. */
export interface SqlQueryOptions extends SqlOptions {
  /** The table or view of the rows to score. A list is a qualified name, such as `["sales", "orders"]`. */
  table: string | readonly string[];
  /** The table's columns to select beside the results, such as its key. Default: none. */
  keep?: readonly string[] | undefined;
}

const sqlOptions: Declarations<SqlOptions> = {
  dialect: { schema: v.picklist(DIALECT_NAMES), help: "The database that will run the SQL." },
};

/** @internal */
export const sqlQueryOptions: Declarations<SqlQueryOptions> = {
  ...sqlOptions,
  table: { schema: v.union([text, v.pipe(v.array(text), v.nonEmpty())]), takes: "a name, or a list of names" },
  keep: {
    schema: v.array(text),
    takes: "a list of names",
    help: "The table's columns to select beside the results, such as its key.",
  },
};

/** A model, a scorer or a learner. */
export interface Exportable {
  readonly parameters: ModelParameters;
}

/** PostgreSQL selects at most 1,664 columns. */
const MOST_LEVELS = 1000;

/** Each expression holds all linear predictors, so together they grow with the square of the classes. */
const MOST_CHARACTERS = 100_000_000;

/** The results, and the subquery that they are selected from. `kept` columns are handed up from the table in `from`. */
function compile(
  model: Exportable,
  dialect: Dialect,
  from = "",
  kept: string[] = [],
): { results: string[]; from: string } {
  const { parameters } = model ?? {};
  if (!parameters?.family)
    refuse("invalid-model", "SQL is made from a model.", "open a saved one with loadModel first");
  if (parameters.columns === undefined) refuse("invalid-model", "The learner has seen no rows.", "call update first");
  checkHasProbabilities(parameters.design);
  if (parameters.levels.length > MOST_LEVELS)
    refuse("limit", `SQL takes a model of up to ${MOST_LEVELS} classes.`, "score with fastlogit/predict");
  let steps = 0;
  const step: Step = (values) => {
    const alias = `fastlogit_${++steps}`;
    const names = values.map((_, k) => `${alias}_${k + 1}`);
    const columns = [...kept, ...values.map((value, k) => `${value} AS ${names[k]}`)];
    from = ` FROM (SELECT ${columns.join(", ")}${from}${dialect.fence}) AS ${alias}`;
    return names;
  };
  const results = sqlFittedValues(parameters, sqlLinearPredictors(parameters, dialect), step, dialect);
  return { results, from };
}

function dialectOf({ dialect }: SqlOptions): Dialect {
  if (dialect) return DIALECTS[dialect];
  refuseOption(
    phrase`SQL needs the option ${option("dialect")}.`,
    ...DIALECT_NAMES.map((name) => useOption("dialect", name)),
  );
}

/**
 * A model as expressions for a `SELECT` from a table that has its columns: the probability of each of `levels`, or the one
 * mean of a numeric outcome. A row without a prediction gets NULL.
 */
export function toSql(model: Exportable, options: SqlOptions): string[] {
  const { results, from } = compile(model, dialectOf(checkOptions(sqlOptions, options)));
  if (results.length * from.length > MOST_CHARACTERS)
    refuse("limit", `The expressions would have over ${MOST_CHARACTERS} characters.`, "use toSqlQuery");
  return results.map((result) => `(SELECT ${result}${from})`);
}

/**
 * A whole `SELECT` that scores a table, and computes each linear predictor only once. Its columns are those to `keep`, and
 * then `probability_LEVEL` for each level, or `prediction`.
 */
export function toSqlQuery(model: Exportable, options: SqlQueryOptions): string {
  const checked = checkOptions(sqlQueryOptions, options);
  const dialect = dialectOf(checked);
  if (checked.table === undefined)
    refuseOption(phrase`A query needs the option ${option("table")}.`, "name the table of rows to score");
  const kept = [...new Set(checked.keep)].map(dialect.name);
  const { results, from } = compile(
    model,
    dialect,
    ` FROM ${[checked.table].flat().map(dialect.name).join(".")}`,
    kept,
  );
  const { levels } = model.parameters;
  const named = results.map(
    (result, k) => `${result} AS ${dialect.name(levels.length > 0 ? `probability_${levels[k]}` : "prediction")}`,
  );
  return `SELECT ${[...kept, ...named].join(",\n  ")}\n${from.trimStart()}`;
}

// Programs that must compile, and some that must not.
import {
  createLearner,
  crossValidate,
  evaluate,
  FastlogitError,
  type FitOptions,
  fit,
  fitPath,
  fromCoefficients,
  type Label,
  loadModel,
  type Model,
  validate,
} from "fastlogit";
import { toSql } from "fastlogit/export";
import { readTable } from "fastlogit/io";
import { loadModel as loadScorer } from "fastlogit/predict";
import { plotRoc } from "fastlogit/report";

type Equal<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only if a value has exactly this type. */
const hasType =
  <Wanted>() =>
  <Found>(_: Found, ..._mismatch: Equal<Found, Wanted> extends true ? [] : [never]) => {};

interface Customer {
  age: number | null;
  plan: "basic" | "plus";
  joined: Date;
  churned: boolean;
  visits: number;
  tags: string[];
  embedding: Float32Array;
}
declare const rows: Customer[];
declare const row: Customer;
interface Columns {
  age: Float64Array;
  town: readonly string[];
}
declare const columns: Columns;
const file = await readTable("customers.csv");

// The labels and the scores follow from the data and the model.
const churn = await fit("churned ~ age + plan", rows, { l2: "auto", cv: { time: "joined" } });
hasType<(boolean | null)[]>()(churn.predict(row));
hasType<number[]>()(churn.predictScores(rows));
hasType<boolean | undefined>()(churn.withThreshold(0.3).compact().explain(row).level);
hasType<("basic" | "plus" | null)[]>()((await fit("plan ~ age", rows)).predict(rows));
hasType<(string | null)[]>()((await fit("town ~ age", columns)).predict(columns));
hasType<number[][]>()((await fit("plan ~ age", rows, { model: "multinomial" })).predictScores(rows));
hasType<number[]>()((await fit("visits ~ age", file, { model: "poisson" })).predict(file));
hasType<number[]>()((await fit("plan ~ age", rows, { model: "ordinal" })).predictScores(rows));
hasType<number[] | number[][]>()(
  (await fit("plan ~ age", rows, { model: "ordinal", scale: "age" })).predictScores(rows),
);
hasType<(Label | null)[]>()((await fit("plan ~ age", file)).predict(file));
hasType<(Label | null)[]>()((await fit("plan ~ age", JSON.parse("[]"))).predict(file));
hasType<(string | null)[]>()((await fit<string>("plan ~ age", file, { model: "ordinal" })).predict(file));
hasType<(string[] | null)[]>()((await fit("tags ~ embedding", rows, { l2: 1 })).predict(row));
hasType<(string[] | null)[]>()((await fit("tags ~ age", file, { model: "multilabel" })).predict(row));
hasType<(string[] | null)[]>()((await fit({ x: [[1]], y: [["a"]] })).predict(row.embedding));
hasType<(string[] | null)[]>()(loadScorer<string, "multilabel">("").predict(row));
hasType<(boolean | null)[]>()((await fitPath("churned ~ age", rows)).models[0].predict(row));
hasType<number[][]>()((await crossValidate("churned ~ age", rows)).predictions);
hasType<number[]>()((await crossValidate("age ~ plan", rows, { model: "linear" })).predictions);
hasType<number[]>()(fromCoefficients({ model: "linear", intercepts: 0, coefficients: [1] }).predict([[1]]));
hasType<Float64Array>()(churn.predictProba(rows, { flat: true }));

// Any model serves where one is asked for, and options may be built elsewhere.
const options: FitOptions = { model: "binary" };
export const models: Model[] = [churn, await fit({ x: [[1]], y: [1] }, options), loadModel(churn.toJSON())];
export const named: Model<string> = await fit("plan ~ age", file);
evaluate(churn, rows, { curves: true });
evaluate(await fit("tags ~ age", rows), rows);
plotRoc(churn, rows);
toSql(churn, { dialect: "postgres" });
await validate("churned ~ age", rows, { resamples: 10 });

// A row that is declared as an interface, a tensor, and arrays that are constants.
createLearner({ formula: "churned ~ age" }).update(row);
hasType<(boolean | null)[]>()(createLearner(churn).predict(row));
declare const tensor: { readonly data: Float32Array | BigInt64Array | string[]; readonly dims: readonly number[] };
(await fit({ x: tensor, y: [0, 1] })).predict(tensor);
const constant = { x: [[1, 2]], y: ["a"], weights: [1] } as const;
const constants = {
  order: ["a"],
  factors: ["b"],
  missingValues: { a: [9] },
  cv: { grid: [1] },
  init: [0],
  labels: { a: { 1: "one" } },
} as const;
(await fit(constant, constants)).predict(constant.x);
createLearner({ levels: ["a", "b"] as const }).update(constant);
fromCoefficients({ levels: ["a", "b"], intercepts: [0], coefficients: [[1]], names: ["x"] } as const);

// @ts-expect-error There is no such option.
await fit("churned ~ age", rows, { l2: 1, standardise: true });
// @ts-expect-error There is no such option.
await fit("churned ~ age", file, { l2: "auto", cv: { fold: 3 } });
// @ts-expect-error There is no such family.
await fit("churned ~ age", rows, { model: "logistic" });
// @ts-expect-error There is no such option.
churn.predict(row, { treshold: 0.3 });
// @ts-expect-error There is no such option.
createLearner({ formula: "churned ~ age", halflife: 100 });
// @ts-expect-error The levels are booleans.
churn.explain(row, { level: "yes" });
// @ts-expect-error There is no such dialect.
toSql(churn, { dialect: "mysql" });
// @ts-expect-error There is no such warning.
churn.summary().warnings.some(({ code }) => code === "seperation");
// @ts-expect-error There is no such error.
export const isLimit = (error: unknown) => error instanceof FastlogitError && error.code === "limits";

import { FastlogitError, fit } from "fastlogit";
import { readTable } from "fastlogit/io";
import { loadModel } from "fastlogit/predict";

const table = await readTable(new Blob(["x,y\n1,0"]));
const model = await fit("y ~ x", table, { link: "probit", l2: "auto", cv: { folds: 3 } });

export const slopes: Float64Array = model.coefficients;
export const estimate: number = model.summary().coefficients[0].estimate;
export const probabilities: number[][] = loadModel(JSON.stringify(model)).predictProba([{ x: 1 }]);
export const codeOf = (error: unknown): string => (error instanceof FastlogitError ? error.code : "");

// @ts-expect-error There is no such link.
await fit({ x: [[1]], y: [1] }, { link: "logistic" });
// @ts-expect-error There is no such option.
await fit({ x: [[1]], y: [1] }, { lambda: 1 });

import { modelFrame } from "../../src/design/model-frame.js";
import { logit } from "../../src/families/links/logit.js";
import { FAMILIES } from "../../src/families/registry.js";
import type { ModelParameters } from "../../src/model/parameters.js";

export const table = {
  y: ["no", "yes", "no", "yes"],
  city: ["Oslo", "Lima", "Lima", "Oslo"],
  x: [1, 2, 4, 7],
  note: ["late again", "late again, very late", "fine", "退款"],
};

/** A binary model with the linear predictor 0.5 + 2 x1 - x2, but for the changes. */
export function parameters(changes: Partial<ModelParameters> = {}): ModelParameters {
  const numbers = { intercepts: Float64Array.of(0.5), coefficients: Float64Array.of(2, -1) };
  const flags = { needsOffset: false, fillsZeros: false };
  const { model = "binary", levels = ["no", "yes"] } = changes;
  return {
    model,
    family: FAMILIES[model].create({ levels: levels.length, link: logit }),
    levels,
    event: model === "binary" ? 1 : undefined,
    columns: 2,
    ...numbers,
    ...flags,
    ...changes,
  };
}

/** A model of `table` with every kind of term. */
export function formulaParameters(): ModelParameters & { formula: string } {
  const formula = "y ~ city * poly(x, 2) + text(note) + city:text(note) + offset(log(x + 1))";
  const { design, matrix } = modelFrame(formula, table, {}).learn();
  const coefficients = Float64Array.from({ length: matrix.columns }, (_, j) => 1 / (j + 3));
  return { ...parameters({ design, columns: matrix.columns, coefficients }), formula };
}

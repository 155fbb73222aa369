import { plainType } from "../case-labels.js";
import type { Cases } from "../cases.js";
import { listKindOf } from "../lists.js";
import type { DesignOptions } from "../options.js";
import { namedReference } from "../options.js";
import type { Term } from "../terms/term.js";
import { factorTrainer } from "./factor.js";
import { hashTrainer } from "./hash.js";
import { numericTrainer } from "./numeric.js";
import { polynomialTrainer } from "./polynomial.js";
import { splineTrainer } from "./spline.js";
import { tagsTrainer } from "./tags.js";
import { textTrainer } from "./text.js";
import type { TermTrainer, VariableSpec } from "./trainer.js";
import { vectorTrainer } from "./vector.js";

/** The trainer of each kind of term. */
export const TRAINERS: readonly TermTrainer[] = [
  numericTrainer,
  factorTrainer,
  polynomialTrainer,
  splineTrainer,
  textTrainer,
  hashTrainer,
  tagsTrainer,
  vectorTrainer,
];

/** What learns a kind of term. */
export function trainerOf(term: Term): TermTrainer {
  return TRAINERS.find((trainer) => trainer.term === term) as TermTrainer;
}

/** Whether SPSS would enter a labelled variable as the number that it is: its codes are 0 and 1, and no option names it. */
function isSpssIndicator({ name }: VariableSpec, { table }: Cases, options: DesignOptions): boolean {
  const valueLabels = options.style === "spss" && table.info?.[name]?.valueLabels;
  if (!valueLabels || namedReference(name, options) !== undefined) return false;
  const labels = valueLabels.filter(({ code }) => code === 0 || code === 1).map(({ label }) => label);
  return Array.from(table.cells(name)).every((cell) => cell === null || labels.includes(cell as string));
}

/** The trainer of a formula's variable. A bare column is a factor if it holds text or booleans, and tags or a vector if arrays. */
export function trainerFor(spec: VariableSpec, cases: Cases, options: DesignOptions): TermTrainer {
  if (spec.term) return trainerOf(spec.term);
  const type = plainType(spec, cases);
  if (type === "number" || type === "empty") return numericTrainer;
  const kind = listKindOf(spec.value as string, cases);
  if (kind || type === "list") return kind === "vector" ? vectorTrainer : tagsTrainer;
  return isSpssIndicator(spec, cases, options) ? numericTrainer : factorTrainer;
}

// Mistakes in the form that the library cannot know of, or cannot trace to a field.
import { Refused } from "../client.js";
import type { Predictor } from "./roles.js";
import type { FormContent } from "./specification.js";

/** The fields in which the user types a piece of a formula. */
const TYPED_FIELDS = ["terms", "subset", "nominal"] as const;

/** A formula that says `factor(id)` gets what it asks for, but on a form that is a slip. */
export function checkFactors(predictors: Predictor[]): void {
  const name = predictors.find(({ role, column }) => role === "factor" && column.isIdentifier)?.column.name;
  if (name === undefined) return;
  throw new Refused({
    problem: ["Column ", { column: name }, " looks like an ID: as a factor it would have a level for each row."],
    remedies: [{ advice: ["leave it out"], fix: { drop: name } }],
  });
}

/** Throws an error again. If it is of something misspelt, it then names the fields that have been typed in. */
export function blameTypedFields(error: unknown, { fields }: FormContent): never {
  const typed = TYPED_FIELDS.filter((option) => fields[option]);
  if (!(error instanceof Refused) || typed.length === 0) throw error;
  const { code, problem, remedies } = error.refusal;
  const namesControl = problem.some((part) => typeof part === "object" && ("option" in part || "term" in part));
  if (namesControl || (code !== "invalid-formula" && code !== "unknown-column")) throw error;
  const names = typed.flatMap((option, index) => [index > 0 ? " and " : "Check ", { option }]);
  throw new Refused({ code, problem: [...names, ". ", ...problem], remedies });
}

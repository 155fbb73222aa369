import type { Input, Predictors } from "../../design/design.js";

/**
 * Makes a test of whether a row has a level that the model never saw, and was given the mean effect of the others. The
 * data say nothing of that level's own effect, so the row's prediction has no standard error.
 */
export function hasUnseenLevel(
  { variables }: Pick<Predictors, "variables">,
  inputs: Input[],
): (row: number) => boolean {
  const factors = inputs.filter((_, index) => variables[index].levels) as ArrayLike<number>[];
  return (row) => factors.some((levels) => levels[row] < 0);
}

import { leftOut, warning } from "../../core/warning.js";
import { option, phrase, useOption } from "../../core/wording.js";
import type { Refit } from "../../estimators/estimator.js";
import { maximize } from "../../estimators/likelihood/maximize.js";
import { sharesPredictor } from "../../families/family.js";
import { inOrdinalForm } from "../../families/ordinal.js";
import { plainBasis } from "../../objectives/basis.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { estimatedParameters } from "../../objectives/likelihood.js";
import { EXACT } from "../../solvers/solver.js";
import { NEWTON } from "../../solvers/tuning.js";
import { nestedTest } from "../tests.js";
import { testSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** The level at which the test draws a warning. */
const REJECTS = 0.05;

/** Whether a fit assumes that its coefficients are the same at each of several thresholds. */
export function assumesParallelLines({ problem, trustsLikelihood }: LikelihoodContext): boolean {
  const { family, layout } = problem.objective;
  return trustsLikelihood && sharesPredictor(family) && layout.columns > 0 && !problem.options.firth;
}

/** The likelihood-ratio test against the ordinal model with a coefficient for each threshold. */
export const parallelLines: Statistic = {
  needs: "full",
  appliesTo: assumesParallelLines,
  async compute({ problem, likelihood, logLikelihood, warn, note }) {
    const general =
      likelihood.status === "separated"
        ? "the model itself has no finite maximum"
        : await generalModel(likelihood.basis.objective as GlmObjective);
    if (typeof general === "string") {
      note(leftOut("The test of parallel lines", general));
      return undefined;
    }
    const test = nestedTest(problem, likelihood, general);
    if (test.p < REJECTS) {
      warn(
        warning(
          "non-parallel",
          `The test of parallel lines rejects (p = ${test.p.toPrecision(2)}): the coefficients differ between thresholds.`,
          phrase`list the terms that differ in ${option("nominal")}`,
          useOption("model", "multinomial"),
        ),
      );
    }
    return { tests: { parallelLines: { ...test, logLik: await logLikelihood(general.value) } } };
  },
  savedTests: { parallelLines: testSchema() },
  modelTests: ({ tests }) => [["Parallel lines", tests?.parallelLines]],
};

/** The general model's fit, or the reason why it has no valid maximum. */
async function generalModel(objective: GlmObjective): Promise<Refit | string> {
  const general = objective.with({ family: inOrdinalForm(objective.family, "general") });
  if (general.layout.size > NEWTON.mostParameters)
    return `its general model has more than ${NEWTON.mostParameters} parameters`;
  const { basis, point, value, status } = await maximize(plainBasis(general), { ...EXACT, maxIterations: 100 });
  if (status !== "converged") return "its general model has no finite maximum, as happens when cells are empty";
  const { means } = await basis.objective.fittedValues(point);
  if (means.some((probability) => probability < 0))
    return "the lines of its general model cross, which gives negative probabilities";
  return { value, parameters: estimatedParameters(basis.objective) };
}

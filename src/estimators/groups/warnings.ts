import { type Warning, warning } from "../../core/warning.js";
import { option, phrase } from "../../core/wording.js";

/** For a fit of groups that ended short of a maximum. Such a fit takes no penalty, which is the usual way out. */
export function unsettledWarning(iterations: number): Warning {
  return warning(
    "not-converged",
    `The solver stopped after ${iterations} iterations, without a single finite maximum.`,
    "use fewer terms or levels",
    phrase`raise ${option("maxIterations")} if you have set it`,
  );
}

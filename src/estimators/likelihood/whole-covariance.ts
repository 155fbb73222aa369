import type { Problem } from "../../problem/problem.js";

/**
 * Whether the options need the covariance of every parameter. Otherwise a large factor may stay eliminated, at any
 * number of levels. See inference/elimination.ts.
 */
export function needsWholeCovariance({ options, objective, survey }: Problem): boolean {
  const {
    inference,
    interval,
    marginalEffects,
    covariance,
    style,
    information = style === "spss" ? "expected" : "observed",
  } = options;
  const isOtherInformation = information === "expected" && !objective.family.isCanonical;
  return (
    inference === "full" ||
    interval === "profile" ||
    !!marginalEffects ||
    covariance === "hc3" ||
    isOtherInformation ||
    !!survey
  );
}

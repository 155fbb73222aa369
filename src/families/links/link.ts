/** How a mean μ depends on a linear predictor η. */
export interface Link {
  readonly name: string;
  /** Its number in assembly/losses/links.ts. Left out for a link that a family's kernel has built in. */
  readonly kernelId?: number;
  /** η for a mean. */
  apply(mean: number): number;
  /** μ = F(η). */
  inverse(eta: number): number;
  /** dμ / dη. */
  derivative(eta: number): number;
}

/** A link whose inverse is a distribution function. */
export interface ProbabilityLink extends Link {
  /** 1 - F(η), computed without that subtraction, so that it keeps its digits in the upper tail. */
  complement(eta: number): number;
  /** Whether log F is concave, which gives the likelihood a single maximum. */
  readonly isLogConcave: boolean;
}

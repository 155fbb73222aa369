import type { Estimate, Summary } from "fastlogit";
import type { TableProblem } from "./problems.js";

/** A number for each parameter, by its name. R's numbers that are not finite are left out. */
export type ByName = Record<string, number | undefined>;

/** What the referee finds at one side's estimates. */
export interface Finding {
  logLik?: number;
  /** The log-likelihood with any Firth penalty: what the fit maximises. */
  height?: number;
  /** The way to the nearest maximum, in standard errors. Left out where the likelihood does not curve down. */
  distance?: number;
  /** The largest standard error of any direction, in units of the linear predictor. */
  flatness?: number;
  errors?: ByName;
  /** Where `errors` are robust: those of the model itself. */
  modelErrors?: ByName;
}

/** The reply of drivers/differential/main.R. */
export interface Examination {
  /** R can make no model of the problem, and the reply has nothing else. */
  failure?: string;
  cases: { used: number; dropped: number };
  counts: number[];
  names: string[];
  aliased: string[];
  /** The parameters that can diverge, by a linear program. */
  separated: string[];
  /** Under robust errors: the share of each parameter's variance of which one row or cluster alone has any information. */
  lone?: ByName;
  peer: { name?: string; failure?: string; logLik?: number; estimates?: ByName; errors?: ByName };
  atPeer?: Finding;
  atOurs?: Finding;
  /** R's refit at each of our profile limits: the rise in deviance, and the refit's distance from a maximum. */
  profile?: { name: string; drop?: number; distance?: number }[];
}

/** Our fit, with its parameters named as R's driver names them. */
export interface OurFit {
  summary: Summary;
  estimates: ByName;
  errors: ByName;
  limits: Record<string, number[]>;
}

/** What fastlogit made of a problem. An error that is not a refusal is thrown on. */
export async function ourAnswer({ formula, table, options }: TableProblem): Promise<OurFit | { refusal: string }> {
  const { fit, FastlogitError } = await import("fastlogit");
  try {
    const summary = (await fit(formula, table, options)).summary();
    const parameters = parametersOf(summary);
    const byName = <T>(value: (row: Estimate) => T) =>
      Object.fromEntries(parameters.map(([name, row]) => [name, value(row)]));
    const limits = byName(({ lower, upper }) => [lower, upper].filter((limit) => limit !== undefined));
    return {
      summary,
      estimates: byName(({ estimate }) => estimate),
      errors: byName(({ se }) => se),
      limits: options.interval === "profile" ? limits : {},
    };
  } catch (error) {
    if (error instanceof FastlogitError) return { refusal: `${error.code}: ${error.message}` };
    throw error;
  }
}

/** Every parameter of a summary, under a name that tells it from all others. */
export function parametersOf(summary: Summary): [name: string, row: Estimate][] {
  const { thresholds = [], coefficients, scale = [] } = summary;
  const nameOf = ({ term, outcome }: Estimate) => (outcome === undefined ? term : `${term} for ${outcome}`);
  return [
    ...[...thresholds, ...coefficients].map((row): [string, Estimate] => [nameOf(row), row]),
    ...scale.map((row): [string, Estimate] => [`scale ${row.term}`, row]),
  ];
}

// The study designs, with standard errors, against R's packages.
import { groupedStudy, matchedStudy, STUDY_NUMBERS, surveyStudy } from "../data/studies.js";
import { timeTask } from "../race/driver.js";
import { compiledDriver, driverPath, type Runtime, runtimes } from "../race/runtimes.js";
import type { Settings } from "../settings.js";
import { compare, type Suite } from "./suite.js";

const ours: Runtime = { ...runtimes.fastlogit, driver: () => [compiledDriver("designs")] };
const theirs: Runtime = {
  program: "Rscript",
  driver: () => [driverPath("designs.R")],
  install: "apt-get install r-cran-jsonlite r-cran-glmmtmb r-cran-survival r-cran-survey",
};

interface Study {
  work: string;
  data(settings: Settings): string;
  /** What the design adds to the formula, and to our options. */
  term?: string;
  options?: Record<string, unknown>;
  peers: { name: string; task: string; options?: Record<string, unknown> }[];
  target: number;
}

const studies: Record<string, Study> = {
  "random-intercept": {
    work: "A random intercept, 50,000 rows in 1,000 groups",
    data: groupedStudy,
    term: "(1 | group)",
    peers: [{ name: "glmmTMB", task: "glmmTMB" }],
    target: 20,
  },
  "matched-sets": {
    work: "20,000 matched sets of five",
    data: matchedStudy,
    term: "strata(set)",
    // With one case in each set, Breslow's approximation is exact too.
    peers: ["exact", "breslow"].map((method) => ({ name: `clogit-${method}`, task: "clogit", options: { method } })),
    target: 5,
  },
  survey: {
    work: "A survey of 200,000 rows",
    data: surveyStudy,
    options: { weights: "weight", cluster: "unit", surveyStrata: "stratum" },
    peers: [{ name: "svyglm", task: "svyglm" }],
    target: 5,
  },
};

function studySuite({ work, data, term, options, peers, target }: Study): Suite {
  return async function* (settings) {
    const request = { data: data(settings), formula: `y ~ ${[...STUDY_NUMBERS, ...(term ? [term] : [])].join(" + ")}` };
    const side = (inference: string) => ({
      name: "fastlogit",
      runtime: ours,
      task: "table",
      options: { ...options, inference },
    });
    yield compare(
      {
        work,
        request,
        ours: side("coefficients"),
        peers: peers.map((peer) => ({ ...peer, runtime: theirs })),
        target,
        assess: ({ estimate, se }: { estimate: number; se: number }) => ({ checks: { x1: estimate, se } }),
      },
      settings,
    );
    yield {
      work: `${work}, full inference`,
      value: (await timeTask(side("full"), request, settings)).best,
      unit: "ms",
    };
  };
}

/** The designs' benchmarks, by name. */
export const designSuites: Record<string, Suite> = Object.fromEntries(
  Object.entries(studies).map(([name, study]) => [name, studySuite(study)]),
);

// The study designs against R: glm, clogit, glmer, clmm and svyglm.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Summary } from "fastlogit";
import { writeJson } from "../cache.js";
import { runFolder, scaledRows } from "../data/datasets.js";
import { withDriver } from "../race/driver.js";
import { driverPath, type Runtime } from "../race/runtimes.js";
import type { Suite } from "../suites/suite.js";
import { type ByName, parametersOf } from "./answers.js";
import { type DesignProblem, randomDesign } from "./design-problems.js";

const runtime: Runtime = {
  program: "Rscript",
  driver: () => [driverPath("differential/designs.R")],
  install: "apt-get install r-cran-jsonlite r-cran-survival r-cran-lme4 r-cran-ordinal r-cran-survey",
};

/** One side's numbers. A random intercept's standard deviation is the estimate `sd`. */
interface Numbers {
  estimates: ByName;
  errors: ByName;
  logLik?: number | undefined;
  df?: number | undefined;
}

/** The reply of drivers/differential/designs.R. */
interface Examination {
  peer: Numbers & { name: string; failure?: string };
  /** For a random intercept: what the referee finds at our estimates, and its log-likelihood at the peer's. */
  referee?: { logLik: number; distance: number; errors: ByName; atPeer?: number };
}

/** Estimates in standard errors, errors as a share, and the log-likelihood. R's mixed models have numerical derivatives. */
const WITHIN = { exact: { estimate: 1e-5, se: 1e-5, logLik: 1e-6 }, mixed: { estimate: 1e-3, se: 1e-3, logLik: 1e-4 } };

/** The referee's derivatives are differences of a sum that has about 12 digits. */
const BY_REFEREE = { distance: 1e-4, se: 1e-4, logLik: 1e-4 };

/** An estimate or a standard error past this, on R's side, shows that it found no finite maximum either. */
const DIVERGED = 8;

function numbersOf(summary: Summary): Numbers {
  const rows = parametersOf(summary);
  const estimates: ByName = Object.fromEntries(rows.map(([name, { estimate }]) => [name, estimate]));
  if (summary.random) estimates.sd = summary.random.sd;
  const errors = Object.fromEntries(rows.map(([name, { se }]) => [name, se]));
  return { estimates, errors, logLik: summary.logLik, df: summary.survey?.df };
}

const isNear = (one = NaN, other = NaN, allowed = 0): boolean => Math.abs(one - other) <= allowed;

function errorComplaints(ours: ByName, theirs: ByName, share: number): string[] {
  return Object.entries(ours).flatMap(([name, se = NaN]) =>
    isNear(se, theirs[name], share * se) ? [] : `the error of ${name} is ${se}, not ${theirs[name]}`,
  );
}

function peerComplaints(ours: Numbers, { peer }: Examination, within: typeof WITHIN.exact): string[] {
  if (peer.failure) return [`${peer.name} failed: ${peer.failure}`];
  const names = new Set([...Object.keys(ours.estimates), ...Object.keys(peer.estimates)]);
  return [
    ...[...names].flatMap((name) => {
      const [own, other] = [ours.estimates[name], peer.estimates[name]];
      return isNear(own, other, within.estimate * (ours.errors[name] ?? 1)) ? [] : `${name} is ${own}, not ${other}`;
    }),
    ...errorComplaints(ours.errors, peer.errors, within.se),
    ...(peer.logLik === undefined || isNear(ours.logLik, peer.logLik, within.logLik)
      ? []
      : ["the log-likelihood differs"]),
    ...(ours.df === peer.df ? [] : [`${ours.df} degrees of freedom, not ${peer.df}`]),
  ];
}

function refereeComplaints(ours: Numbers, referee: NonNullable<Examination["referee"]>): string[] {
  const { logLik, distance, errors, atPeer = -Infinity } = referee;
  return [
    ...(isNear(ours.logLik, logLik, BY_REFEREE.logLik) ? [] : [`the log-likelihood is ${ours.logLik}, not ${logLik}`]),
    ...(distance < BY_REFEREE.distance ? [] : [`the maximum is ${distance} standard errors away`]),
    ...(atPeer <= logLik + 1e-8 ? [] : ["R's estimates are likelier"]),
    ...errorComplaints(ours.errors, errors, BY_REFEREE.se),
  ];
}

/** The kind of agreement, or what is wrong. The referee judges every random intercept, even where R agrees. */
function verdictOn(summary: Summary, r: Examination): { kind: string } | { complaints: string[] } {
  const { peer, referee } = r;
  const ours = numbersOf(summary);
  if (summary.status !== "converged") {
    const sizes = peer.failure ? [] : [...Object.values(peer.estimates), ...Object.values(peer.errors)];
    const hasDiverged = !!peer.failure || sizes.some((size = Infinity) => Math.abs(size) > DIVERGED);
    const isAsHigh = !((peer.logLik ?? NaN) > (ours.logLik ?? NaN) + 1e-3);
    if (hasDiverged && isAsHigh) return { kind: `no finite maximum, and ${peer.name} diverges or fails too` };
    return { complaints: [`the status is ${summary.status}`] };
  }
  const differences = peerComplaints(ours, r, summary.random ? WITHIN.mixed : WITHIN.exact);
  const complaints = referee ? refereeComplaints(ours, referee) : differences;
  if (complaints.length > 0) return { complaints };
  if (differences.length === 0) return { kind: `agreement with ${peer.name}` };
  return { kind: `the referee confirms our numbers, and ${peer.name} is inexact or fails` };
}

async function ourSummary({ formula, rows, options }: DesignProblem): Promise<Summary> {
  const { fit } = await import("fastlogit");
  return (await fit(formula, rows, { ...options, inference: "coefficients" })).summary();
}

/** Random studies against R. Each that no check explains is saved, and makes the run end with status 1. */
export const designDifferential: Suite = async function* (settings) {
  const count = scaledRows(500, settings);
  const folder = join(runFolder(settings), "unexplained-designs");
  rmSync(folder, { recursive: true, force: true });
  const kinds = new Map<string, number>();
  let unexplained = 0;
  await withDriver({ name: "R", runtime, task: "examine" }, settings, async (measure) => {
    const examine = async (problem: DesignProblem) => {
      const summary = await ourSummary(problem);
      const ours = summary.status === "converged" ? numbersOf(summary).estimates : undefined;
      const { result } = await measure({ options: { ...problem, ours } });
      const r: Examination = JSON.parse(JSON.stringify(result), (_, value) => value ?? undefined);
      return { verdict: verdictOn(summary, r), summary, r };
    };
    for (let index = 0; index < count; index++) {
      const problem = randomDesign(settings.seed, index);
      const { verdict, ...answers } = await examine(problem).catch((error) => ({
        verdict: { complaints: [`${error}`] },
      }));
      if ("kind" in verdict) {
        kinds.set(verdict.kind, (kinds.get(verdict.kind) ?? 0) + 1);
        continue;
      }
      unexplained++;
      console.error(
        `Problem ${index}, ${problem.formula}, ${JSON.stringify(problem.options)}: ${verdict.complaints[0]}`,
      );
      writeJson(join(folder, `${index}.json`), { ...verdict, ...problem, ...answers });
    }
  });
  if (unexplained > 0) process.exitCode = 1;
  for (const [work, value] of [...kinds].sort()) yield { work, value, unit: "problems" };
  yield { work: `unexplained, of ${count} studies`, value: unexplained, unit: "problems", limit: 0 };
};

import type { ByName, Examination, OurFit } from "./answers.js";
import type { TableProblem } from "./problems.js";

/** The kind of a problem's result, or what is wrong with it. */
export type Verdict = { kind: string } | { complaints: string[] };

/** Estimates agree within this share of a standard error, and errors within this share of themselves. */
const closeness = 1e-5;
/** Log-likelihoods agree within this, relative to 1 + their size. */
const likelihoodCloseness = 1e-8;
/** What a separated cauchit fit may lack of R's log-likelihood, and of its finite estimates in standard errors. */
const heavyTail = 1e-3;
/** A likelihood is nearly flat where some direction's standard error is this many units of the linear predictor. */
const leastFlatness = 100;
/** From here on a curvature, which is 1 / flatness², is within a few roundings of 0. */
const undecidableFlatness = 1e7;
/** A robust error below this share of the model's own is 0 but for rounding. */
const zeroShare = 1e-9;
/** Between these shares of a variance, it is rounding that decides whether an error rests on one unit. */
const loneShare = { least: 1e-20, certain: 1e-8 };
/** The 95% point of chi-square with one degree of freedom. */
const profileDrop = 3.841458820694124;

/** Compares our answer with R's. A difference is explained only if the referee's own numbers bear ours out. */
export function verdictOn(problem: TableProblem, ours: OurFit | { refusal: string }, r: Examination): Verdict {
  if ("refusal" in ours) {
    return r.failure ? { kind: "both refuse" } : { complaints: [`only we refuse: ${ours.refusal}`] };
  }
  if (r.failure?.includes("2 or more levels") && ours.summary.warnings.some(({ code }) => code === "single-level")) {
    return { kind: "R refuses a factor with one level, of which we warn" };
  }
  if (r.failure) return { complaints: [`only R refuses: ${r.failure}`] };
  if (cannotDecide(ours, r)) return { kind: "so flat that we cannot decide on separation, and say so" };
  const complaints = [...structureDifferences(ours, r), ...profileDifferences(ours, r)];
  if (complaints.length > 0) return { complaints };

  const hasErrors = Object.values(ours.errors).some((error) => error !== undefined);
  if (!hasErrors && hasTooFewCases(problem, r) && finiteNames(r).length > 0) return withoutErrors(ours, r);

  const kept = finiteNames(r).filter((name) => Number(r.lone?.[name]) > loneShare.certain && ours.errors[name]);
  if (kept.length > 0)
    return { complaints: kept.map((name) => `error of ${name}: given, though it rests on one unit`) };
  const lone = finiteNames(r).filter((name) => Number(r.lone?.[name]) > loneShare.least && !ours.errors[name]);
  if (lone.length === 0) return verdictOnNumbers(problem, ours, r);
  if (!hasWarning(ours, "left-out")) return { complaints: [`error of ${lone[0]}: left out without a warning`] };
  const rest = verdictOnNumbers(problem, ours, { ...r, names: r.names.filter((name) => !lone.includes(name)) });
  return "kind" in rest
    ? { kind: "a robust error rests on one row or cluster, and we leave it out with a warning" }
    : rest;
}

function hasWarning({ summary }: OurFit, code: string): boolean {
  return summary.warnings.some((warning) => warning.code === code);
}

/** The verdict on the estimates, the errors and the likelihood. */
function verdictOnNumbers(problem: TableProblem, ours: OurFit, r: Examination): Verdict {
  const differences = numberDifferences(ours, r);
  if (differences.length === 0) {
    if (r.separated.length > 0) return { kind: "agree, separated" };
    return { kind: r.peer.errors ? "agree" : "agree, with the referee's errors where R has none of the kind" };
  }
  const doubts = refereeDoubts(ours, r);
  const kind = doubts.length === 0 ? peerFault(problem, r) : undefined;
  if (kind) return { kind };
  if (isTooFlat(ours, r)) return { kind: "so flat that f64 does not fix the errors to five digits" };
  if (omitsFlatErrors(ours, r)) return { kind: "nearly flat, and we leave out those robust errors with a warning" };
  if (omitsZeroErrors(ours, r)) return { kind: "a robust error is 0, and we leave it out with a warning" };
  if (lacksOnlyTail(ours, r)) return { kind: "separated cauchit, and we lack only the end of its heavy tail" };
  return { complaints: [...doubts, ...differences] };
}

/** Even the directions that the linear program calls finite have no curvature to speak of, and we are as high as R. */
function cannotDecide(ours: OurFit, { atOurs = {}, atPeer = {} }: Examination): boolean {
  return (
    ours.summary.status === "stopped" &&
    hasWarning(ours, "not-converged") &&
    Number(atOurs.flatness) > undecidableFlatness &&
    Number(atOurs.height) >= Number(atPeer.height) - slack(Number(atOurs.height))
  );
}

/** The referee must find the likelihood nearly flat too, and confirm all that we do give. */
function omitsFlatErrors(ours: OurFit, r: Examination): boolean {
  const given = { ...r, names: r.names.filter((name) => ours.errors[name] !== undefined) };
  return (
    hasWarning(ours, "left-out") &&
    Number(r.atOurs?.flatness) > leastFlatness &&
    (refereeDoubts(ours, given).length === 0 || isTooFlat(ours, given))
  );
}

/** The referee must find each error that we leave out to be 0, we must warn, and all else be confirmed. */
function omitsZeroErrors(ours: OurFit, r: Examination): boolean {
  const { errors = {}, modelErrors = {} } = r.atOurs ?? {};
  const zeros = finiteNames(r).filter(
    (name) => ours.errors[name] === undefined && Number(errors[name]) < zeroShare * Number(modelErrors[name]),
  );
  const given = { ...r, names: r.names.filter((name) => !zeros.includes(name)) };
  return zeros.length > 0 && hasWarning(ours, "left-out") && refereeDoubts(ours, given).length === 0;
}

/**
 * A separated row of a cauchit model keeps a loss of 1 / (π t) at a score of t, and we stop before a larger t costs the
 * other rows their digits. We must be at R's maximum in every finite term, and the referee must confirm all else.
 */
function lacksOnlyTail(ours: OurFit, r: Examination): boolean {
  const { height = -Infinity, errors = {} } = r.atOurs ?? {};
  return (
    ours.summary.link === "cauchit" &&
    r.separated.length > 0 &&
    Number(r.atPeer?.height) - height < heavyTail &&
    finiteNames(r).every((name) =>
      isNear(ours.estimates[name], r.peer.estimates?.[name], heavyTail * Number(errors[name])),
    ) &&
    refereeDoubts(ours, { ...r, atPeer: {} }).length === 0
  );
}

/**
 * An f64 log-likelihood places its maximum only to about 1e-7 standard errors. Where that moves a linear predictor by
 * t, curvatures change by a factor of about exp(t). So such a fit need only have its errors right to within that,
 * or else dwarf the estimate on both sides.
 */
function isTooFlat(ours: OurFit, r: Examination): boolean {
  const blur = 1e-7 * (r.atOurs?.flatness ?? 0);
  if (blur <= closeness) return false;
  const isUnknown = (name: string, errors: ByName = {}) =>
    Number(errors[name]) > 1000 * Math.abs(Number(ours.estimates[name]));
  const names = r.names.filter((name) => !(isUnknown(name, ours.errors) && isUnknown(name, r.atOurs?.errors)));
  return refereeDoubts(ours, { ...r, names }, Math.expm1(blur)).length === 0;
}

/** hc1 divides by cases - parameters. */
function hasTooFewCases({ options }: TableProblem, r: Examination): boolean {
  const cases = options.weightKind === "frequency" ? r.counts.reduce((total, count) => total + count, 0) : r.cases.used;
  return options.covariance === "hc1" && cases <= r.names.length;
}

/** Where the errors are undefined and we give none, we must say why, and still reach R's likelihood. */
function withoutErrors(ours: OurFit, { peer }: Examination): Verdict {
  const { summary } = ours;
  const logLik = summary.logLik ?? Infinity;
  const isRight =
    hasWarning(ours, "left-out") &&
    (summary.weights?.kind === "sampling" || logLik >= Number(peer.logLik) - slack(logLik));
  return isRight
    ? { kind: "hc1 is undefined, and we warn" }
    : { complaints: [`hc1 is undefined, and the warning or the likelihood is not as it should be`] };
}

/** Counts, names and status, which must be equal whatever R's fit did. */
function structureDifferences({ summary, estimates }: OurFit, r: Examination): string[] {
  const set = (names: string[] = []) => [...new Set(names)].sort().join(" ");
  // Sums of weights differ in their last bits, so one that is near R's stands as R's.
  const counts = summary.counts?.map((count, k) => (isNearInShare(count, r.counts?.[k], 1e-10) ? r.counts[k] : count));
  const pairs = {
    rows: [summary.cases, r.cases].map(({ used, dropped }) => `${used} used, ${dropped} dropped`),
    counts: [counts, r.counts].map((values = []) => values.join(" ")),
    aliased: [summary.aliased, r.aliased].map(set),
    parameters: [Object.keys(estimates), r.names].map(set),
    status: [summary.status, r.separated.length > 0 ? "separated" : "converged"],
    separated: [summary.separated, r.separated.map(termOf)].map(set),
  };
  return Object.entries(pairs).flatMap(([what, [one, other]]) =>
    one === other ? [] : `${what}: ${one}, not ${other}`,
  );
}

/** A limit is wrong if R's refit there fits better than it should, or if it converged and fits worse. */
function profileDifferences(ours: OurFit, { profile = [], separated }: Examination): string[] {
  const { limits } = ours;
  // Under separation the search for a limit may fail, if a warning says so.
  const isExcused = (name: string) =>
    separated.includes(name) || (separated.length > 0 && hasWarning(ours, "left-out"));
  const absent = Object.keys(limits).filter((name) => limits[name].length < 2 && !isExcused(name));
  const wrong = profile.filter(({ drop = Infinity, distance = Infinity }) => {
    // A refit with a likelihood of 0 has no slope either, but is no maximum.
    const hasConverged = distance < 1e-3 && drop < Infinity && ours.summary.link !== "cauchit";
    return drop < profileDrop - 1e-4 || (hasConverged && drop > profileDrop + 1e-4);
  });
  return [
    ...absent.map((name) => `profile: ${name} lacks a limit`),
    ...wrong.map(({ name, drop }) => `profile: the deviance rises by ${drop} at a limit of ${name}`),
  ];
}

function numberDifferences(ours: OurFit, r: Examination): string[] {
  const { estimates = {}, errors = r.atPeer?.errors ?? {}, logLik, failure } = r.peer;
  if (failure) return [`R's fit failed: ${failure}`];
  const misplaced = finiteNames(r).filter(
    (name) => !isNear(ours.estimates[name], estimates[name], closeness * Number(errors[name])),
  );
  return [
    ...likelihoodDifferences(ours, logLik, "R"),
    ...misplaced.map((name) => `estimate of ${name}: ${ours.estimates[name]}, and R has ${estimates[name]}`),
    ...errorDifferences(ours, r, errors, "R"),
  ];
}

/** Why the referee does not confirm that we are at a maximum as high as R's, with the right errors and likelihood. */
function refereeDoubts(ours: OurFit, r: Examination, share = closeness): string[] {
  const { height = -Infinity, distance = Infinity, errors = {}, logLik } = r.atOurs ?? {};
  const theirs = r.atPeer?.height ?? -Infinity;
  return [
    ...(height >= theirs - slack(height) ? [] : [`lower maximum: ${height}, and R reaches ${theirs}`]),
    ...(distance <= closeness ? [] : [`no maximum: ${distance} standard errors from one`]),
    ...likelihoodDifferences(ours, logLik, "the referee"),
    ...errorDifferences(ours, r, errors, "the referee", share),
  ];
}

/** What the referee finds wrong with R's fit, if anything. */
function peerFault({ options }: TableProblem, r: Examination): string | undefined {
  const { name, failure, logLik, errors } = r.peer;
  if (failure) return "R's fit ends with an error";
  const { height = -Infinity, distance = Infinity, ...atPeer } = r.atPeer ?? {};
  const isLower = height < Number(r.atOurs?.height) - slack(Number(r.atOurs?.height));
  const isMisreported = !isNear(logLik, atPeer.logLik, slack(Number(logLik)) / 2);
  if (name === "clm" && options.link === "cauchit" && isMisreported) return "clm's cauchit likelihood is not exact";
  if (isLower && r.separated.length > 0) return "separated, and R ends at a lower likelihood";
  if (isLower) return distance < 1e-3 ? "R ends at a lower local maximum" : "R does not converge, and ends lower";
  if (isMisreported) return "R misstates the likelihood of its own estimates";
  const hasOtherErrors =
    errors && finiteNames(r).some((each) => !isNearInShare(errors[each], atPeer.errors?.[each], closeness / 2));
  if (hasOtherErrors)
    return `${r.separated.length > 0 ? "separated, and " : ""}R's errors are not those of its own estimates`;
  return distance > Math.max(closeness / 10, Number(r.atOurs?.distance))
    ? "R stops just short of the maximum"
    : undefined;
}

/** Under sampling weights there is no log-likelihood to compare. */
function likelihoodDifferences({ summary }: OurFit, logLik: number | undefined, source: string): string[] {
  if (summary.weights?.kind === "sampling" || isNear(summary.logLik, logLik, slack(Number(logLik)))) return [];
  return [`log-likelihood: ${summary.logLik}, and ${source} has ${logLik}`];
}

function errorDifferences(ours: OurFit, r: Examination, errors: ByName, source: string, share = closeness): string[] {
  const wrong = finiteNames(r).filter((name) => !isNearInShare(ours.errors[name], errors[name], share));
  const unfounded = r.separated.filter((name) => ours.errors[name] !== undefined);
  return [
    ...wrong.map((name) => `error of ${name}: ${ours.errors[name]}, and ${source} has ${errors[name]}`),
    ...unfounded.map((name) => `error of ${name}: given, though it diverges`),
  ];
}

function termOf(name: string): string {
  return name.replace(/ for .*/, "");
}

function finiteNames({ names, separated }: Examination): string[] {
  return names.filter((name) => !separated.includes(name));
}

function slack(logLik: number): number {
  return likelihoodCloseness * (1 + Math.abs(logLik));
}

function isNear(one: number | undefined, other: number | undefined, within: number): boolean {
  return Math.abs(Number(one) - Number(other)) <= within;
}

function isNearInShare(one: number | undefined, other: number | undefined, share: number): boolean {
  return isNear(one, other, share * Number(other));
}

// Tables of numbers and factors: a fit against its peers, and everything else as a multiple of that fit.
import { type FactorTable, factorTables, largeFactorTables } from "../data/factor-tables.js";
import type { Request } from "../drivers/protocol.js";
import { type Side, timeTask } from "../race/driver.js";
import { runtimes } from "../race/runtimes.js";
import { fastlogit } from "../race/sides.js";
import type { Settings } from "../settings.js";
import { compare, type Suite, timeRatio } from "./suite.js";

const WITH_ERRORS = { inference: "coefficients" };

/** `feglm` with some factors absorbed, for which it gives no coefficients or errors. */
function feglm(name: string, { numbers, factors }: FactorTable, absorbed: string[]): Side {
  const terms = [...numbers, ...factors].filter((term) => !absorbed.includes(term));
  const formula = `y ~ ${terms.join(" + ") || "1"}${absorbed.length ? ` | ${absorbed.join(" + ")}` : ""}`;
  return { name, runtime: runtimes.condaR, task: "feglm", options: { formula } };
}

/** What every side is told of a table's model. */
export function requestOf(
  { path, numbers, factors }: FactorTable,
  outcome: string,
  settings: Settings,
): Partial<Request> {
  return { data: path(settings), formula: `${outcome} ~ ${[...numbers, ...factors].join(" + ")}` };
}

/** The log-likelihoods show that the models are the same. */
const assess = (logLik: number) => ({ checks: { logLik } });

/** What each option or method may cost, in fits. */
function extrasOf({ numbers, factors }: FactorTable): [work: string, side: Side, limit: number][] {
  const [variable] = [...numbers, ...factors];
  return [
    ["full inference", fastlogit("table", { inference: "full" }), 4],
    ["marginalEffects", fastlogit("table", { ...WITH_ERRORS, marginalEffects: true }), 5],
    ["firth", fastlogit("table", { ...WITH_ERRORS, firth: true }), 5],
    ["profile limits", fastlogit("table", { ...WITH_ERRORS, interval: "profile" }), 20],
    ['l2: "auto"', fastlogit("table", { l2: "auto" }), 3],
    ["evaluate", fastlogit("table-evaluate", WITH_ERRORS), 1],
    ["predictProba", fastlogit("table-probabilities", WITH_ERRORS), 0.5],
    ["nominal", fastlogit("table", { ...WITH_ERRORS, model: "ordinal", nominal: variable }), 5],
    ["scale", fastlogit("table", { ...WITH_ERRORS, model: "ordinal", scale: variable }), 5],
  ];
}

function tableSuite(name: string, table: FactorTable): Suite {
  return async function* (settings) {
    const request = requestOf(table, "y", settings);
    const peers: Side[] = [{ name: "glum", runtime: runtimes.python, task: "glum-table" }, feglm("feglm", table, [])];
    const ours = fastlogit("table", WITH_ERRORS);
    const fromColumns = await compare({ work: name, request, ours, peers, target: 3, assess }, settings);
    yield fromColumns;
    const objects = { request, ours: fastlogit("row-objects", WITH_ERRORS), peers: [], target: 2, assess };
    yield { ...(await compare({ work: `${name}, row objects`, ...objects }, settings)), peers: fromColumns.peers };
  };
}

function extrasSuite(name: string, table: FactorTable): Suite {
  return async function* (settings) {
    const time = async (side: Side): Promise<number> => {
      const outcome = side.options?.model === "ordinal" ? "rank" : "y";
      return (await timeTask(side, requestOf(table, outcome, settings), settings)).best;
    };
    const binary = await time(fastlogit("table", WITH_ERRORS));
    const ordinal = await time(fastlogit("table", { ...WITH_ERRORS, model: "ordinal" }));
    for (const [work, side, limit] of extrasOf(table))
      yield timeRatio(`${name}, ${work}`, await time(side), side.options?.model ? ordinal : binary, limit);
  };
}

function largeFactorSuite(work: string, table: FactorTable): Suite {
  return async function* (settings) {
    const peers = [feglm("feglm", table, table.factors.slice(-1))];
    const request = requestOf(table, "y", settings);
    yield compare({ work, request, ours: fastlogit("table", WITH_ERRORS), peers, target: 2, assess }, settings);
  };
}

function suitesOf(
  tables: Record<string, FactorTable>,
  suffix: string,
  suiteOf: typeof tableSuite,
): Record<string, Suite> {
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name + suffix, suiteOf(name, table)]));
}

/** Fits with standard errors. */
export const tableFits = {
  ...suitesOf(factorTables, "", tableSuite),
  ...suitesOf(largeFactorTables, "", largeFactorSuite),
};

/** Options and methods, on the same tables. */
export const tableExtras = suitesOf(factorTables, "-options", extrasSuite);

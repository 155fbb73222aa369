// What must not matter changes no result of a study design either.
import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { expectClose } from "../fit/support.js";
import { CHANGES } from "./changes.js";
import { randomProblem } from "./problems.js";

const TERMS = "a + b + g + h";
const SURVEY = { surveyStrata: "stratum", cluster: "site", weights: "w" };

const DESIGNS = [
  ["binary", `cbind(n, others) ~ ${TERMS}`, {}],
  ["binary", `y ~ ${TERMS} + strata(site)`, { link: "logit" }],
  ["binary", `y ~ ${TERMS} + (1 | site)`, {}],
  ["ordinal", `y ~ ${TERMS} + (1 | site)`, {}],
  ["poisson", `y ~ ${TERMS} + (1 | site)`, {}],
  ["binary", `y ~ ${TERMS}`, SURVEY],
];

const renamingGroups = (problem) => {
  const rename = (row) => ({ ...row, site: 1000 - Number(row.site.slice(1)), stratum: `area ${9 - row.stratum}` });
  return { ...problem, rows: problem.rows.map(rename), probes: problem.probes.map(rename) };
};

const changes = {
  "renaming the groups": renamingGroups,
  ...Object.fromEntries(Object.entries(CHANGES).filter(([name]) => !/batches|outcome's levels|file of/.test(name))),
};

/** The sites differ in their outcomes, since each row's site follows from its own. */
function studyOf(model, formula, design, seed) {
  const problem = randomProblem(model, "maximum likelihood", seed);
  const place = (row, i) => {
    const site = (i % 25) + 10 * Number(row.y === "yes" || row.y === "top" || row.y > 2);
    return { ...row, site: `s${site}`, stratum: site % 4, w: row.n + 0.5, others: i % 4 };
  };
  const options = { ...problem.options, ...design };
  return { formula, rows: problem.rows.map(place), probes: problem.probes.map(place), options };
}

async function resultsOf({ formula, rows, probes, options, unitOfB = 1 }) {
  const model = loadModel(JSON.stringify(await fit(formula, rows, options)));
  const { status, warnings, coefficients, logLik, random, matched, termTests = [], waldTests = [] } = model.summary();
  const b = coefficients.find(({ term }) => term === "b");
  const statistics = [...termTests, ...waldTests].map(({ statistic }) => statistic);
  const predictions = matched ? [] : (model.levels.length ? model.predictProba(probes) : model.predict(probes)).flat();
  const numbers = [b.estimate * unitOfB, b.se * unitOfB, b.p, logLik, random?.sd, random?.upper, ...statistics];
  return {
    words: [status, ...warnings.map(({ code }) => code)],
    numbers: [...numbers.filter((value) => value !== undefined), ...predictions],
  };
}

test.each(DESIGNS)("%s, %s, %j", async (model, formula, design) => {
  const study = studyOf(model, formula, design, 5);
  const wanted = await resultsOf(study);
  expect(wanted.words[0]).toBe("converged");
  for (const [name, change] of Object.entries(changes)) {
    const got = await resultsOf(await change(study));
    expect(got.words, name).toEqual(wanted.words);
    expect(() => expectClose(got.numbers, wanted.numbers, 1e-5), name).not.toThrow();
  }
});

// What every runtime runs. The data come from whole-number arithmetic, so they are the same everywhere.
import { createLearner, FastlogitError, fit } from "fastlogit";
import { readTable } from "fastlogit/io";
import { loadModel } from "fastlogit/predict";

function createDraw() {
  let state = 7;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
}

/** Five classes of embeddings: enough arithmetic for a fit to use threads where there are any. */
function simulateEmbeddings(rows, columns) {
  const draw = createDraw();
  const data = new Float32Array(rows * columns);
  for (let i = 0; i < data.length; i++) data[i] = draw();
  const y = Array.from({ length: rows }, (_, row) => "abcde"[row % 5]);
  for (let row = 0; row < rows; row++) data[row * columns + (row % 5)] += 0.25;
  return { x: { data, rows, columns }, y };
}

function simulate(rows, columns) {
  const draw = createDraw();
  const x = Array.from({ length: rows }, () => Array.from({ length: columns }, draw));
  const values = x.map((row) => 2 * row[0] - row[1] + 2 * (draw() + draw() + draw()));
  const grades = values.map((value) => (value < -0.5 ? 0 : value < 0.5 ? 1 : 2));
  return { x, values, grades, events: values.map((value) => value > 0) };
}

async function fitAll() {
  const { x, values, grades, events } = simulate(300, 5);
  const tall = simulate(60_000, 12);
  const singles = { data: Float32Array.from(tall.x.flat()), rows: 60_000, columns: 12 };
  const indptr = Array.from({ length: 301 }, (_, i) => 2 * i);
  const indices = x.flatMap((_, i) => [0, 1 + (i % 40)]);
  const sparse = { data: x.flatMap((row) => row.slice(0, 2)), indices, indptr, rows: 300, columns: 41 };
  const lines = x.map((row, i) => `${row[0] + 1},${"uvw"[i % 3]},${grades[i]}`);
  const table = await readTable(new Blob([["dose,site,grade", ...lines].join("\n")]));
  const study = x.map((row, i) => ({
    dose: row[0],
    age: row[1],
    ward: i % 15,
    region: i % 3,
    grade: grades[i],
    ill: events[i] || i % 15 < 2,
  }));
  const embeddings = simulateEmbeddings(60_000, 256);

  const jobs = {
    multinomial: [x, { x, y: grades }, { model: "multinomial" }],
    linear: [x, { x, y: values }],
    lasso: [x, { x, y: events }, { l1: 0.02 }],
    "cross-validated": [x, { x, y: events }, { l2: "auto", seed: 3 }],
    sgd: [x, { x, y: events }, { solver: "sgd", seed: 3 }],
    sparse: [sparse, { x: sparse, y: events }, { l2: 0.01 }],
    "tall f32": [tall.x.slice(0, 50), { x: singles, y: tall.events }],
    "large softmax": [{ data: embeddings.x.data.slice(0, 50 * 256), rows: 50, columns: 256 }, embeddings, { l2: 1e-4 }],
    formula: [table, "grade ~ log(dose) + site", table, { model: "ordinal" }],
    poisson: [study, "grade ~ dose + age", study, { model: "poisson" }],
    firth: [study, "ill ~ ns(dose, 3) + cut(age, c(-1, 0, 1))", study, { firth: true }],
    "matched sets": [study, "ill ~ dose + age + strata(ward)", study],
    "random intercept": [study, "ill ~ dose + age + (1 | ward)", study],
    survey: [study, "ill ~ dose + age", study, { cluster: "ward", surveyStrata: "region" }],
  };
  for (const link of ["logit", "probit", "cloglog", "loglog", "cauchit"]) {
    jobs[`binary ${link}`] = [x, { x, y: events }, { link }];
    jobs[`ordinal ${link}`] = [x, { x, y: grades }, { model: "ordinal", link }];
  }

  const results = {};
  for (const [name, [data, ...parameters]] of Object.entries(jobs)) {
    const model = await fit(...parameters);
    const method = { linear: "predict", poisson: "predict", "matched sets": "predictScores" }[name] ?? "predictProba";
    const score = (scorer) => Array.from(scorer[method](data));
    results[name] = {
      summary: model.summary(),
      scored: score(model),
      rescored: score(loadModel(JSON.stringify(model))),
    };
  }
  const learner = createLearner();
  learner.update({ x, y: events });
  results.learner = { scored: learner.predictProba(x), rescored: loadModel(JSON.stringify(learner)).predictProba(x) };
  return results;
}

async function isRefused(call) {
  try {
    await call();
    return false;
  } catch (error) {
    return error instanceof FastlogitError;
  }
}

/** JSON writes each number with the digits that restore it, so equal texts mean equal bits. */
export async function report() {
  const refusals = [() => fit({ x: [], y: [] }), () => loadModel("{}"), () => readTable(new Blob([]))];
  return JSON.stringify({ fits: await fitAll(), sharesErrorClass: await Promise.all(refusals.map(isRefused)) });
}

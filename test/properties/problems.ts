// Random tables with a formula and options, over every family, penalty and kind of term.
import { draws, times } from "../fit/support.js";

export const FAMILIES = ["binary", "multinomial", "ordinal", "linear", "poisson"];

const ESTIMATORS = {
  "maximum likelihood": () => ({}),
  "robust errors": () => ({ covariance: "hc1" }),
  "clustered errors": () => ({ cluster: "site" }),
  Firth: (model) => (model === "linear" ? {} : { firth: true }),
  ridge: () => ({ l2: 0.02, standardize: true }),
  "elastic net": () => ({ l1: 0.005, l2: 0.002, standardize: true }),
  "a searched ridge": () => ({ l2: "auto" }),
  "a searched lasso": () => ({ l1: "auto", l2: 1e-3 }),
};

/** The names of the ways to estimate. */
export const ESTIMATOR_NAMES = Object.keys(ESTIMATORS);

const CLASSES = { binary: ["no", "yes"], multinomial: ["ash", "elm", "oak"], ordinal: ["low", "mid", "top"] };

/** `rows` to fit, and `probes` to predict. The column `n` has counts, which the options do not use. */
export function randomProblem(model, estimator, seed) {
  const { uniform, normal, below } = draws(seed);
  const pick = (choices) => choices[below(choices.length)];
  const options = { model, tolerance: 1e-14, ...ESTIMATORS[estimator](model) };
  const isPenalized = "l2" in options;
  const levels = 3 + below(3);
  const drawRow = () => {
    const [a, b, g, h] = [normal(), uniform(), below(levels), below(2)];
    const words = times(3, () => pick(["late", "fine", "refund", "thanks", "broken", "great"]));
    const eta = 0.8 * a - b + Math.sin(2 * g) / 2 + h / 2;
    const latent = eta + Math.log(1 / uniform() - 1);
    const y = {
      binary: CLASSES.binary[Number(latent > 0)],
      multinomial: CLASSES.multinomial[latent > 0.3 ? 1 : 2 * below(2)],
      ordinal: CLASSES.ordinal[Number(latent > -0.8) + Number(latent > 0.5)],
      linear: eta + normal(),
      poisson: Math.floor(-Math.log(uniform()) * Math.exp(1 + eta / 2)),
    }[model];
    const day = new Date(Date.UTC(2024, 0, 1 + below(300)));
    const note = words.join(" ");
    return {
      y,
      a,
      b: 20 + 50 * b,
      g: `level ${g}`,
      h: ["left", "right"][h],
      day,
      note,
      site: `s${below(40)}`,
      n: 1 + below(3),
    };
  };
  if (model === "ordinal") options.order = CLASSES.ordinal;
  if (model === "binary" && uniform() < 0.4 && !options.firth) options.link = pick(["probit", "cloglog"]);
  const extras = ["", " + day", " + poly(a, 2) - a", isPenalized ? " + text(note)" : " + a:h"];
  const rows = times(250 + below(200), drawRow);
  for (const row of rows) if (uniform() < 0.02) row[pick(["a", "g", "y"])] = null;
  return { formula: `y ~ a + b + g + h${pick(extras)}`, rows, probes: times(12, drawRow), options, isPenalized };
}

/** Each kind of term, and each policy for raw rows: what it adds to a formula and to the options. */
export const FEATURES = {
  "a spline": { term: "ns(day, 3)" },
  bands: { term: "cut(day, c(-Inf, '2024-03-01', '2024-07-01', Inf))" },
  "a condition": { term: "I(day >= '2024-06-01' & site != 's1')" },
  "a subset": { term: "ns(day, 2)", options: { subset: "day < '2024-09-01' & !(site %in% c('s1', 's2'))" } },
  "means for gaps": { term: "a:h", options: { missing: "mean" } },
  "rare levels": { term: "site", options: { rareLevels: 12 }, needsPenalty: true },
  tags: { term: "tags" },
  "a vector": { term: "vector" },
  "a hash": { term: "hash(site:tags, bits = 6)", needsPenalty: true },
  punctuation: { term: "text(remark, punctuation = TRUE)", needsPenalty: true },
  "n-grams": { term: "text(note, chars = 2:3, max = 40, pairs = FALSE)", needsPenalty: true },
};

/** A random problem that uses one of the `FEATURES`. */
export function problemWith({ term, options }, model, estimator, seed) {
  const problem = randomProblem(model, estimator, seed);
  const { normal } = draws(seed + 1);
  const withLists = (row) => ({
    ...row,
    remark: row.note.replace(" ", " - ") + "?!"[row.n % 2],
    tags: row.note.split(" ").slice(row.n),
    vector: times(3, normal),
  });
  return {
    ...problem,
    formula: `y ~ a + b + g + h + ${term}`,
    rows: problem.rows.map(withLists),
    probes: problem.probes.map(withLists),
    options: { ...problem.options, ...options },
  };
}

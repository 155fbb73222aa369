import { join } from "node:path";
import { writeJson } from "../cache.js";
import { runFolder } from "../data/datasets.js";
import { Random } from "../data/random.js";
import { timeTask } from "../race/driver.js";
import { driverPath, runtimes } from "../race/runtimes.js";
import type { Suite } from "../suites/suite.js";

const runtime = { ...runtimes.python, driver: () => [driverPath("coding.py")] };
const TERMS = "amount + shop + hash(ad) + tags + vector + text(body)";
const WORDS = "late fine refund thanks broken great parcel login slow again never price".split(" ");
const l2 = 1e-3;

/** A row with gaps, a long-tailed factor, an ID to hash, tags, a vector and text. */
function drawRow(random: Random) {
  const some = (count: number) => Array.from({ length: count }, () => random.pick(WORDS));
  const [amount, vector, words] = [random.normal(), [random.normal(), random.normal(), random.normal()], some(8)];
  const latent = amount + vector[0] + Number(words.includes("refund")) + random.logistic();
  return {
    binary: latent > 0 ? "b" : "a",
    multinomial: latent > 1 ? "c" : random.pick(["a", "b"]),
    amount: random.chance(0.1) ? null : 3 + amount,
    shop: `shop${Math.floor(1 / random.uniform() ** 1.5)}`,
    ad: `ad${Math.floor(20 * random.uniform())}`,
    tags: some(random.pick([0, 1, 3])),
    vector,
    body: words.slice(random.pick([0, 3, 6])).join(" "),
  };
}

/** A saved model's probabilities for new raw rows, against those of a scikit-learn pipeline with the same coding. */
export const sameCoding: Suite = async function* (settings) {
  const [{ fit }, { loadModel }] = await Promise.all([import("fastlogit"), import("fastlogit/predict")]);
  const random = new Random(settings.seed);
  const [train, test] = [1500, 500].map((length) => Array.from({ length }, () => drawRow(random)));
  const data = join(runFolder(settings), "raw-rows.json");
  writeJson(data, [train, test]);
  for (const outcome of ["binary", "multinomial"]) {
    const side = { name: "sklearn", runtime, task: "probabilities", options: { outcome }, lasting: true };
    const { result } = await timeTask<number[][]>(side, { data, l2, repeatFor: 0 }, { ...settings, runs: 1 });
    const model = await fit(`${outcome} ~ ${TERMS}`, train, { l2, missing: "mean", rareLevels: 5 });
    const ours = loadModel(JSON.stringify(model)).predictProba(test, { flat: true });
    const value = Math.max(...result.flat().map((theirs, k) => Math.abs(theirs - ours[k])));
    yield {
      work: `${outcome} raw rows, largest difference from scikit-learn`,
      value: 1e6 * value,
      unit: "ppm",
      limit: 1,
    };
  }
};

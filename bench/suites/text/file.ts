import { textSplit } from "../../data/tables.js";
import { compare, type Suite } from "../suite.js";
import { fasttext, ourSide, tfIdf } from "./sides.js";

/** The penalties differ because the two scale a row's values differently. */
const L2 = { ours: 4e-6, sklearn: 1e-5 };

/** From 100,000 lines to a classifier of their words. Our test error should be no higher than any peer's. */
export const textFile: Suite = async function* (settings) {
  for (const name of ["generated", "glosses"] as const) {
    const { train, test } = textSplit(name, settings);
    const formula = "topic ~ text(body, punctuation = TRUE, pairs = FALSE)";
    const race = await compare(
      {
        work: `text file, ${name}`,
        request: { data: train, formula, l2: L2.sklearn, options: { tests: [test] } },
        ours: ourSide({ l2: L2.ours, tolerance: 1e-3 }),
        peers: [tfIdf("given-penalty", "words"), fasttext("defaults", "-epoch 5")],
        target: 2,
        assess: ([errorRate]: number[]) => ({ checks: { errorRate } }),
      },
      settings,
    );
    yield race;
    const [ours, ...peers] = [race.ours, ...race.peers].map((entry) => 100 * Number(entry?.checks?.errorRate));
    yield { work: `text file, ${name}, test error`, value: ours, unit: "%", limit: Math.min(...peers) };
  }
};

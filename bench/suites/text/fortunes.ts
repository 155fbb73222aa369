import { fortunesSplit } from "../../data/fortunes.js";
import { timeTask } from "../../race/driver.js";
import { type Entry, ourEntry, peerEntries } from "../../race/entries.js";
import type { Quantity } from "../../report.js";
import type { Suite } from "../suite.js";
import { fasttext, ourSide, tfIdf } from "./sides.js";

const work = "fortunes";
const SPELLINGS = ["clean", "misspelt"];

const peerSides = [
  tfIdf("tuned", "words"),
  tfIdf("tuned", "words-and-pairs"),
  tfIdf("tuned", "characters"),
  fasttext("words-and-pairs", "-epoch 50 -lr 1 -dim 50 -wordNgrams 2 -bucket 500000"),
  fasttext("characters", "-epoch 50 -lr 1 -dim 50 -minn 2 -maxn 5 -bucket 500000"),
];

/** Test error on real text, clean and misspelt. fastlogit and scikit-learn tune their penalties on the training part. */
export const fortunes: Suite = async function* (settings) {
  const { train, test, misspelt } = fortunesSplit();
  const tests = [test, misspelt];
  const once = { ...settings, runs: 1 };
  const figuresOf = ({ best, result }: { best: number; result: number[] }) => ({
    best,
    checks: Object.fromEntries(SPELLINGS.map((spelling, k) => [spelling, result[k]])),
  });
  const peers: Entry[] = [];
  for (const side of peerSides) {
    const run = async () => figuresOf(await timeTask<number[]>(side, { data: train, options: { tests } }, once));
    peers.push(...(await peerEntries(work, side.name, settings, run)));
  }
  const ours = (formula: string) =>
    ourEntry(work, async () =>
      figuresOf(await timeTask<number[]>(ourSide({ l2: "auto" }), { data: train, formula, options: { tests } }, once)),
    );
  const words = await ours("topic ~ text(body)");
  const characters = await ours("topic ~ text(body, chars = 2:5)");

  for (const spelling of SPELLINGS) {
    const peerRows = peers.map((peer) => errorRow(peer, spelling));
    yield* peerRows;
    if (words) yield errorRow(words, spelling);
    const limit = peerRows.map(({ value }) => value).sort((one, other) => one - other)[0];
    if (characters) yield { ...errorRow({ ...characters, name: "fastlogit, chars = 2:5" }, spelling), limit };
  }
};

function errorRow({ name, best, checks, earlier }: Entry, spelling: string): Quantity {
  const note = `${(best / 1000).toFixed(1)} s${earlier ? ", earlier run" : ""}`;
  return {
    work: `${spelling} ${work}, test error of ${name}`,
    value: 100 * Number(checks?.[spelling]),
    unit: "%",
    note,
  };
}

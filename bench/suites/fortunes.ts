import { fortunesSplit } from "../data/fortunes.js";
import { textFormula } from "../data/tables.js";
import { timeCommand, withDriver } from "../race/driver.js";
import { type Entry, ourEntry, peerEntries } from "../race/entries.js";
import { sklearn } from "../race/sides.js";
import type { Quantity } from "../report.js";
import type { Suite } from "./suite.js";

const work = "fortunes";
const longestPhrases = { "sklearn-words": 1, "sklearn-words-and-pairs": 2 };

/** Test error on real text, where each side tunes its own penalty on the training part. */
export const fortunes: Suite = async function* (settings) {
  const { train, test } = fortunesSplit();
  const peers: Entry[] = [];
  for (const [name, longestPhrase] of Object.entries(longestPhrases)) {
    const side = sklearn("tuned-text", { test, longestPhrase });
    const run = async () => {
      const { best, result } = await withDriver(side, settings, (measure) => measure<number>({ data: train }));
      return { best, checks: { errorRate: result } };
    };
    peers.push(...(await peerEntries(work, name, settings, run)));
  }
  const ours = await ourEntry(work, async () => {
    const args = ["fit", train, textFormula, "--l2", "auto", "--test", test, "--json"];
    const { best, result } = timeCommand(args, { ...settings, runs: 1 });
    return { best, checks: { errorRate: JSON.parse(result).test.errorRate } };
  });

  const peerRows = peers.map(errorRow);
  yield* peerRows;
  if (ours) yield { ...errorRow(ours), limit: peerRows.map(({ value }) => value).sort((one, other) => one - other)[0] };
};

function errorRow({ name, best, checks, earlier }: Entry): Quantity {
  const note = `${(best / 1000).toFixed(1)} s${earlier ? ", earlier run" : ""}`;
  return { work: `${work}, test error of ${name}`, value: 100 * Number(checks?.errorRate), unit: "%", note };
}

import { datasetFolder } from "../../data/datasets.js";
import { type Side, timeTask } from "../../race/driver.js";
import { type Figures, ourEntry, peerEntries } from "../../race/entries.js";
import { fastlogit, hosted, intel } from "../../race/sides.js";
import type { Suite } from "../suite.js";

const work = "50 classes, automatic l2";
const target = 0.5;

/** Our whole search against one fit by Intel at the penalty that we chose, both at their default tolerance. */
export const autoPenalty: Suite = async function* (settings) {
  const request = { data: datasetFolder("many-classes", settings), model: "multinomial" as const };
  const search = fastlogit("chosen-penalty", { l2: "auto" });
  const timeSearch = async (side: Side) => {
    const { first, best, result: l2 } = await timeTask<number>(side, request, settings);
    if (!(l2 > 0)) throw new Error("The model does not tell which penalty it chose.");
    return { first, best, checks: { l2 } };
  };
  const inNode = await timeSearch(search);
  const { checks } = inNode;
  // Intel may take many minutes. Once it has taken twice our time, the target is met four times over.
  const peer = { ...intel("logistic"), allowed: Math.ceil(Math.max(2 * inNode.best, 10_000)) };
  const peers = await peerEntries(work, peer.name, settings, async () => ({
    best: (await timeTask(peer, { ...request, ...checks }, settings)).best,
    checks,
  }));
  yield { work, ours: { name: search.name, ...inNode }, peers, target };

  const inChromium = `${work}, in Chromium`;
  const ours = await ourEntry(inChromium, async (): Promise<Figures> => {
    const figures = await timeSearch(hosted(search, "Chromium"));
    if (figures.checks.l2 !== checks.l2) throw new Error(`It chose ${figures.checks.l2}, and Node ${checks.l2}.`);
    return figures;
  });
  yield { work: inChromium, ours, peers, target };
};

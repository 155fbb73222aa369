import { datasetFolder } from "../../data/datasets.js";
import { timeTask } from "../../race/driver.js";
import { peerEntries } from "../../race/entries.js";
import { fastlogit, intel } from "../../race/sides.js";
import type { Suite } from "../suite.js";

const work = "50 classes, automatic l2";

/** Our whole search against one fit by Intel at the penalty that we chose, both at their default tolerance. */
export const autoPenalty: Suite = async function* (settings) {
  const request = { data: datasetFolder("many-classes", settings), model: "multinomial" as const };
  const search = fastlogit("chosen-penalty", { l2: "auto" });
  const { first, best, result: l2 } = await timeTask<number>(search, request, settings);
  if (!(l2 > 0)) throw new Error("The model does not tell which penalty it chose.");
  const peer = intel("logistic");
  const peers = await peerEntries(work, peer.name, settings, async () => ({
    best: (await timeTask(peer, { ...request, l2 }, settings)).best,
    checks: { l2 },
  }));
  yield { work, ours: { name: search.name, first, best, checks: { l2 } }, peers, target: 0.5 };
};

import { join } from "node:path";
import { runFolder } from "../../data/datasets.js";
import { rowRange } from "../../data/matrix.js";
import { hasDataset, writeDataset } from "../../data/store.js";
import { loadWorkload } from "../../race/course.js";
import { timeTask, withDriver } from "../../race/driver.js";
import { peerEntries } from "../../race/entries.js";
import { type Answer, objective } from "../../race/objective.js";
import { fastlogit, javascript } from "../../race/sides.js";
import type { Suite } from "../suite.js";

const work = "a tenth of tall, to the same test log loss";
const stepCounts = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
/** A test loss within this share of ours counts as the same. */
const slack = 1e-3;

/** Trains on the first tenth of `tall` and tests on the second. The peer takes the fewest steps that match our loss. */
export const npmPeer: Suite = async function* (settings) {
  const tall = loadWorkload("tall", settings);
  const rows = Math.floor(tall.dataset.x.rows / 10);
  const data = join(runFolder(settings), "tenth-of-tall");
  if (!hasDataset(data)) writeDataset(data, rowRange(tall.dataset, 0, rows));
  const test = rowRange(tall.dataset, rows, 2 * rows);
  const testLoss = (answer: Answer) => objective(test, { model: "binary" }, answer);

  const { first, best, result } = await timeTask<Answer>(fastlogit("fit"), { ...tall.request, data }, settings);
  const ours = { name: "fastlogit", first, best, checks: { logLoss: testLoss(result) } };

  const peer = javascript("ml-logistic-regression");
  // Its gradient is a sum over rows. Near the optimum the mean loss's curvature is below 0.5, so 4 is a stable rate.
  const requestFor = (numSteps: number) => ({ data, options: { numSteps, learningRate: 4 / rows } });
  const peers = await peerEntries(work, peer.name, settings, async () => {
    const checks = await withDriver(peer, settings, async (measure) => {
      for (const steps of stepCounts) {
        const logLoss = testLoss((await measure<Answer>(requestFor(steps))).result);
        if (logLoss <= (1 + slack) * ours.checks.logLoss) return { steps, logLoss };
      }
      throw new Error(`${stepCounts.at(-1)} steps do not reach our test log loss.`);
    });
    return { best: (await timeTask(peer, requestFor(checks.steps), settings)).best, checks };
  });
  yield { work, ours, peers, target: 100 };
};

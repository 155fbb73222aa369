import type { Request } from "../../drivers/protocol.js";
import { loadWorkload } from "../../race/course.js";
import { type Side, timeTask, withDriver } from "../../race/driver.js";
import { fastlogit } from "../../race/sides.js";
import type { Quantity } from "../../report.js";
import type { Settings } from "../../settings.js";
import { type Suite, timeRatio } from "../suite.js";

type Run = [side: Side, request: Partial<Request>];

/** Our time on one run over our time on another. */
async function slowdown(work: string, run: Run, baseline: Run, limit: number, settings: Settings): Promise<Quantity> {
  const { best } = await timeTask(...run, settings);
  const { best: base } = await timeTask(...baseline, settings);
  return timeRatio(work, best, base, limit);
}

/** Other forms of `tall`, each against the flat array with the same options. */
export const inputForms: Suite = async function* (settings) {
  const { request } = loadWorkload("tall", settings);
  const time = async (task: string) => (await timeTask(fastlogit(task), request, settings)).best;
  const [rows, flat, loop] = [await time("rows"), await time("fit"), await time("bare-loop")];
  yield timeRatio("tall as an array of rows, over a flat fit and 1.5 bare loops", rows, flat + 1.5 * loop, 1);
  // Standard errors belong to a fit without a penalty.
  const withErrors = { ...request, l2: undefined, options: { inference: "coefficients" } };
  const work = "tall as columns with a formula";
  yield slowdown(work, [fastlogit("columns"), withErrors], [fastlogit("fit"), withErrors], 2, settings);
};

/** Whether our time grows faster than the rows. */
export const tenTimes: Suite = async function* (settings) {
  const tallAt = (scale: number): Run => [fastlogit("fit"), loadWorkload("tall", { ...settings, scale }).request];
  yield slowdown("tall over a tenth of its rows", tallAt(settings.scale), tallAt(settings.scale / 10), 11, settings);
};

/** What a fit of `tall` holds at its peak, as a share of its input. */
export const memory: Suite = async function* (settings) {
  const once = { ...loadWorkload("tall", settings).request, repeatFor: 0 };
  const { result } = await withDriver(fastlogit("extra-memory"), settings, (measure) => measure<number>(once));
  yield { work: "tall, peak memory beyond the input", value: 100 * result, unit: "%", limit: 15 };
};

import * as v from "valibot";
import type { Declaration, OptionsOf } from "../../core/options.js";

const size = v.pipe(v.number(), v.integer(), v.minValue(280), v.maxValue(10_000));
const takes = "a whole number from 280 to 10000";

/** The options of every plot. */
export const plotOptions = {
  title: { schema: v.string(), help: "The heading. An empty one leaves it out." },
  width: { schema: size, takes, help: "The width in pixels. Default: 640." },
  height: { schema: size, takes, help: "The height in pixels. Default: 440." },
} satisfies Record<string, Declaration>;

/** The options of every plot. */
export type PlotOptions = OptionsOf<typeof plotOptions>;

import type { Declaration, OptionsOf } from "../../core/options.js";
import { numberThat, text } from "../../core/schema.js";

const size = numberThat((value) => Number.isInteger(value) && value >= 280 && value <= 10_000);
const takes = "a whole number from 280 to 10000";

/** The options of every plot. */
export const plotOptions = {
  title: { schema: text, help: "The heading. An empty one leaves it out." },
  width: { schema: size, takes, help: "The width in pixels. Default: 640." },
  height: { schema: size, takes, help: "The height in pixels. Default: 440." },
} satisfies Record<string, Declaration>;

/** The options of every plot. */
export type PlotOptions = OptionsOf<typeof plotOptions>;

import * as v from "valibot";
import type { Declarations } from "../../core/options.js";
import { text, wholeFrom } from "../../core/schema.js";

const size = v.pipe(wholeFrom(280), v.maxValue(10_000), v.description("a whole number from 280 to 10000"));

/** The options of every plot. */
export interface PlotOptions {
  /** The heading. An empty one leaves it out. */
  title?: string | undefined;
  /** The width in pixels. Default: 640. */
  width?: number | undefined;
  /** The height in pixels. Default: 440. */
  height?: number | undefined;
}

/** @internal */
export const plotOptions: Declarations<PlotOptions> = {
  title: { schema: text },
  width: { schema: size },
  height: { schema: size },
};

// The driver of the study designs. It reports the first slope and its standard error.
import { readFileSync } from "node:fs";
import { fit } from "fastlogit";
import { parseColumns } from "../data/csv.js";
import { serve } from "./protocol.js";
import { timed, timing } from "./timing.js";

await serve(
  timing({
    table({ data, formula, options, threads }) {
      const table = parseColumns(readFileSync(String(data), "utf8"));
      return timed(
        async () => (await fit(String(formula), table, { ...options, threads })).summary(),
        ({ coefficients }) => coefficients.find(({ term }) => term === "x1"),
      );
    },
  }),
);

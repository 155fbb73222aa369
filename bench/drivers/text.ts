// fastlogit's side of the race from a file of texts to a saved model.
import { evaluate, fit } from "fastlogit";
import { readTable } from "fastlogit/io";
import { optionsOf } from "./array-tasks.js";
import { serve } from "./protocol.js";
import { timed, timing } from "./timing.js";

await serve(
  timing({
    file({ options: { tests, ...options }, ...request }) {
      const call = async () => {
        const table = await readTable(String(request.data));
        const model = await fit(String(request.formula), table, optionsOf({ ...request, options }));
        return { model, saved: JSON.stringify(model) };
      };
      return timed(call, ({ model }) =>
        Promise.all((tests as string[]).map(async (test) => (await evaluate(model, await readTable(test))).errorRate)),
      );
    },
  }),
);

// fastlogit's driver inside a page or a worker. Its host serves the data set, at the address in the request's `data`.
import { arrayNames, datasetOf, type Layout } from "../data/layout.js";
import type { Dataset } from "../data/matrix.js";
import { arrayTasks } from "./array-tasks.js";
import { loader, timing } from "./timing.js";

async function fetchDataset(address: string): Promise<Dataset> {
  const layout: Layout = await (await fetch(`${address}/shape.json`)).json();
  const contents = arrayNames(layout).map(async (name) => (await fetch(`${address}/${name}.bin`)).arrayBuffer());
  return datasetOf(layout, await Promise.all(contents));
}

/** The entry for a page. */
export const respond = timing(arrayTasks(loader(fetchDataset)));

/** The entry for workerd. */
export default {
  fetch: async (request: Request) => Response.json(await respond(await request.json())),
};

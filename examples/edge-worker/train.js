// Fits the model from which the worker starts: node train.js TICKETS.csv
import { writeFileSync } from "node:fs";
import { fit } from "fastlogit";
import { readTable } from "fastlogit/io";

const tickets = await readTable(process.argv[2]);
const model = await fit("queue ~ text(body) + plan + age", tickets, { l2: "auto" });

// Wrangler bundles a .txt file as a string.
writeFileSync(new URL("model.txt", import.meta.url), JSON.stringify(model));
console.log(`Wrote model.txt, fitted to ${tickets.rows} tickets.`);

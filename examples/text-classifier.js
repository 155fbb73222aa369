// Routes support tickets by their text and two other columns: node examples/text-classifier.js
import { fileURLToPath } from "node:url";
import { evaluate, fit } from "fastlogit";
import { readTable } from "fastlogit/io";

const { columns } = await readTable(fileURLToPath(new URL("tickets.csv", import.meta.url)));
const rows = (from, to) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.slice(from, to)]));

const model = await fit("queue ~ text(body) + plan + age", rows(0, 600), { l2: "auto" });

const { errorRate } = evaluate(model, rows(600));
console.log(`Accuracy on held-out tickets: ${(1 - errorRate).toFixed(3)}`);

const [queue] = model.predict([{ body: "My card was charged twice, please refund", plan: "pro", age: 14 }]);
console.log(`A new ticket goes to: ${queue}`);

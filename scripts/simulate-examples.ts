// Writes the simulated data sets of examples/: npx tsx scripts/simulate-examples.ts
import { drawsFrom, repeat, write } from "./simulation.js";

const { random, normal, oneOf, event } = drawsFrom(5);

function point(): (string | number)[] {
  const [x1, x2] = [1.2 * normal(), 6.5 + 4.5 * normal()];
  return [x1.toFixed(6), x2.toFixed(6), event(7 + 0.8 * x1 - 1.05 * x2)];
}

/** For each column: its mean, its spread, its decimals, the share of missing values, and its effect per spread. */
const COLIC_COLUMNS = [
  [1.4, 0.5, 0, 0, 0.5],
  [1.2, 1, 0, 0, 0],
  [38.2, 0.7, 1, 0.2, 0.2],
  [72, 25, 0, 0.1, -0.7],
  [30, 15, 0, 0.2, 0.1],
  ...repeat(12, () => [2.5, 1.1, 0, 0.1 + 0.3 * random(), 0.3 * normal()]),
  [46, 10, 0, 0.1, -0.4],
  [24, 20, 1, 0.1, 0.2],
  [2, 0.8, 0, 0.55, 0],
  [3, 2, 1, 0.65, -0.2],
];

function horse(): (string | number)[] {
  let score = 0.5;
  const cells = COLIC_COLUMNS.map(([mean, spread, decimals, missing, effect]) => {
    const deviation = normal();
    score += effect * deviation;
    return random() < missing ? 0 : Math.max(mean + spread * deviation, 1).toFixed(decimals);
  });
  return [...cells, event(score)];
}

const QUEUE_WORDS = Object.entries({
  billing: "invoice refund charged card receipt payment price renewal tax discount",
  account: "password login email locked reset profile invite username permissions verify",
  technical: "crash error slow timeout upload sync export blank freezes install",
}).map(([queue, words]) => ({ queue, words: words.split(" ") }));
const COMMON_WORDS = "please help my the is not since today again with our team need cannot thanks after".split(" ");

function ticket(): (string | number)[] {
  const { queue, words } = oneOf(QUEUE_WORDS);
  const word = (): string => oneOf(random() < 0.6 ? COMMON_WORDS : random() < 0.6 ? words : oneOf(QUEUE_WORDS).words);
  const body = repeat(6 + Math.floor(8 * random()), word).join(" ");
  const plan = oneOf(queue === "billing" ? ["free", "pro", "pro", "team", "team"] : ["free", "free", "pro", "team"]);
  return [body, plan, Math.ceil(random() * (queue === "account" ? 24 : 48)), queue];
}

write("points.txt", repeat(100, point));
write("colic-training.txt", repeat(299, horse));
write("colic-test.txt", repeat(67, horse));
write("tickets.csv", [["body", "plan", "age", "queue"], ...repeat(800, ticket)]);

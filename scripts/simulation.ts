// What the scripts that simulate the data of examples/ share.
import { writeFileSync } from "node:fs";
import { sigmoid } from "../src/core/logistic.js";
import { seededRandom } from "../src/core/random.js";

/** Draws from one seeded stream. */
export function drawsFrom(seed: number) {
  const random = seededRandom(seed);
  return {
    random,
    normal: (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()),
    oneOf: <T>(values: T[]): T => values[Math.floor(random() * values.length)],
    event: (score: number): number => Number(random() < sigmoid(score)),
  };
}

export const repeat = <T>(length: number, draw: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => draw(index));

export function write(name: string, rows: (string | number)[][]): void {
  const separator = name.endsWith(".csv") ? "," : "\t";
  writeFileSync(`examples/${name}`, rows.map((row) => `${row.join(separator)}\n`).join(""));
}

// Sums over the fitted rows, by which two models can be known to have different ones. They do not depend on the rows' order.

import { once } from "../core/once.js";
import { termOf } from "../design/terms/registry.js";
import type { Outcomes } from "../families/family.js";
import type { Problem } from "../problem/problem.js";

/** For one variable x, the weighted sum of x (y + 1/2) over the rows, and that of its absolute value. */
export interface Checksum {
  name: string;
  sum: number;
  size: number;
}

/** Sums in another order differ by less than this share of their size. */
const ROUNDING = 1e-10;

/** The checksum of each numeric variable of a table in memory. A factor has the weights of its levels. */
export function checksumsOf({ table, objective, weighting }: Problem): Checksum[] | undefined {
  if (!table || objective.shape.isStreamed) return undefined;
  const { outcomes } = objective.dataset;
  const factors = once(() => factorsOf(outcomes, weighting.ofRows));
  const { design, inputs } = table.encoding;
  const checksums = design.variables.flatMap((variable, index) => {
    if (termOf(variable).variation !== "numeric" || typeof inputs[index] === "function") return [];
    const { sum, size } = sumProducts(inputs[index], factors());
    return Number.isFinite(size) ? [{ name: JSON.stringify(variable.value), sum, size }] : [];
  });
  return checksums.length > 0 ? checksums : undefined;
}

/** For each row, its weight × (y + 1/2). */
function factorsOf(outcomes: Outcomes, weights: Float64Array | undefined): Float64Array {
  const factors = new Float64Array(outcomes);
  for (let i = 0; i < factors.length; i++) factors[i] = (weights === undefined ? 1 : weights[i]) * (factors[i] + 0.5);
  return factors;
}

/** Two rows at a time share the checks of the arrays, and their additions need not wait for each other. */
function sumProducts(values: ArrayLike<number>, factors: Float64Array): Omit<Checksum, "name"> {
  const rows = factors.length;
  let sum = rows % 2 ? values[0] * factors[0] : 0;
  let size = Math.abs(sum);
  for (let i = rows % 2; i < rows; i += 2) {
    const first = values[i] * factors[i];
    const second = values[i + 1] * factors[i + 1];
    sum += first + second;
    size += Math.abs(first) + Math.abs(second);
  }
  return { sum, size };
}

/** Whether two models' checksums agree on every variable that both have. */
export function haveSameChecksums(a: readonly Checksum[] = [], b: readonly Checksum[] = []): boolean {
  const others = new Map(b.map((checksum) => [checksum.name, checksum]));
  return a.every(({ name, sum, size }) => Math.abs((others.get(name)?.sum ?? sum) - sum) <= ROUNDING * size);
}

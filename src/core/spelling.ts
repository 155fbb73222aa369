// Suggestions for a misspelt name.

/** Longer names are compared by their beginnings. */
const LONGEST_NAME = 100;

/** A candidate that holds the whole name counts as nearer than two edits. */
const CONTAINED = 1.5;

/** The candidate that the fewest edits of single letters turn `name` into, or that holds it, whatever the case. */
export function nearest(name: string, candidates: readonly string[]): string {
  const from = name.slice(0, LONGEST_NAME).toLowerCase();
  let best = { candidate: candidates[0], distance: Infinity };
  for (const candidate of candidates) {
    const to = candidate.slice(0, LONGEST_NAME).toLowerCase();
    const distance = Math.min(editDistance(from, to), to.includes(from) ? CONTAINED : Infinity);
    if (distance < best.distance) best = { candidate, distance };
  }
  return best.candidate;
}

/** Levenshtein's distance, with one row of the table at a time. */
export function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const substitution = row[j] + (from[i] === to[j] ? 0 : 1);
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, substitution));
    }
    row = next;
  }
  return row[to.length];
}

// Which terms of a formula lie within which others. A term is the rising indices of its variables.

/**
 * Makes a function that says whether some term holds all of some variables, among the terms at the positions from `start`
 * up to `end`. It looks only at the terms that hold the rarest of those variables.
 */
function holderSearch(terms: number[][]): (indices: number[], start: number, end: number) => boolean {
  const byVariable: number[][] = [];
  for (const [t, term] of terms.entries()) {
    for (const index of term) {
      byVariable[index] ??= [];
      byVariable[index].push(t);
    }
  }
  return (indices, start, end) => {
    if (start >= end) return false;
    const fewest = indices.map((index) => byVariable[index]).reduce((a, b) => (b.length < a.length ? b : a));
    return fewest.some((t) => t >= start && t < end && indices.every((index) => terms[t].includes(index)));
  };
}

/** Makes a function that gives the position of the term that is another without its k-th variable, if there is one. */
function marginFinder(terms: number[][]): (term: number[], k: number) => number | undefined {
  const positions = new Map(terms.map((term, t) => [term.join(), t]));
  return (term, k) => positions.get(term.toSpliced(k, 1).join());
}

/** For each term, whether another holds all of its variables. */
export function areInInteractions(terms: number[][]): boolean[] {
  const sorted = terms.toSorted((a, b) => a.length - b.length);
  const marginOf = marginFinder(sorted);
  const held = new Set<number[]>();
  // Most formulas have every margin of their interactions, and those are found without a search.
  for (const term of sorted) for (const k of term.keys()) held.add(sorted[marginOf(term, k) ?? -1]);
  const ends = new Map(sorted.map((term, t) => [term.length, t + 1]));
  const isHeld = holderSearch(sorted);
  return terms.map((term) => held.has(term) || isHeld(term, ends.get(term.length) as number, sorted.length));
}

/**
 * For each variable of each term, whether it is a factor that leaves out its reference level. It does when the rest of
 * the term lies within an earlier term (Chambers and Hastie 1992, section 2.4.1).
 */
export function contrastsOf(terms: number[][], isFactor: boolean[], intercept: boolean): boolean[][] {
  const marginOf = marginFinder(terms);
  const isHeld = holderSearch(terms);
  let lacksConstant = !intercept;
  return terms.map((term, t) =>
    term.map((index, k) => {
      if (!isFactor[index]) return false;
      if (lacksConstant) {
        // Without an intercept, the first factor stands in for it.
        lacksConstant = false;
        return false;
      }
      return term.length === 1 || (marginOf(term, k) ?? t) < t || isHeld(term.toSpliced(k, 1), 0, t);
    }),
  );
}

// Where a line of a report must not break.

function joined(words: string): string {
  return words.replaceAll(" ", "\u00a0");
}

/** Keeps a count with its share, and an interval together, when a narrow page wraps a cell. */
export function unbroken(cell: string): string {
  return cell.replace(/^[\d.]+ \([\d.]+\)$|n \(%\)|\([^()]{1,30}\)/g, joined);
}

/** Keeps `p < 0.001` on one line. */
export function keepTestsWhole(sentence: string): string {
  return sentence.replace(/p [<=>] 0/g, joined);
}

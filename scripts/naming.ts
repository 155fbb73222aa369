// Which short name each internal property gets. Gzip gains when a name recurs among the same neighbours, as in `e.t[`.
import { log } from "../src/core/elementary.js";

const LETTERS = [..."etsrnaliouhcfmdpgwbvykxzjqETARNSIOLFDUCHMPGBVWYKXZJQ"];
const NAMES = ["", ...LETTERS].flatMap((first) => LETTERS.map((second) => first + second));
/** Even a small family may choose among so many names. */
const LEAST_CHOICE = 12;
/** A name is judged by the runs of these lengths that it is part of. */
const RUN_LENGTHS = [4, 6];
const SWEEPS = 3;
const HASH_BITS = 22;

/** The internal properties of types that may describe one object, and the names that its other properties have. */
export interface Family {
  labels: string[];
  taken: Set<string>;
}

/** Code as a row of numbers, one for each character or label, with a count of each run in it. */
class Runs {
  private readonly symbols: number[] = [];
  private readonly places = new Map<string, number[]>();
  private readonly counts = new Int32Array(1 << HASH_BITS);

  constructor(code: string, labels: string[]) {
    for (const label of labels) this.places.set(label, []);
    for (const [word] of code.matchAll(/[\w$]+|./gs)) {
      if (this.places.has(word)) this.places.get(word).push(this.symbols.push(0) - 1);
      else for (const character of word) this.symbols.push(character.charCodeAt(0));
    }
    for (const length of RUN_LENGTHS) for (const start of this.symbols.keys()) this.counts[this.hash(start, length)]++;
  }

  usesOf(label: string): number {
    return this.places.get(label).length;
  }

  /** Writes a name wherever the label stands. Returns how much more alike that makes the runs. */
  write(label: string, name: string): number {
    let gain = 0;
    for (const place of this.places.get(label)) {
      gain += this.addRunsAt(place, -1);
      this.symbols[place] = name.charCodeAt(0) + 128 * (name.charCodeAt(1) || 0);
      gain += this.addRunsAt(place, 1);
    }
    return gain;
  }

  /** The nth occurrence of a run is worth log n, much as it would save an entropy coder. */
  private addRunsAt(place: number, change: 1 | -1): number {
    let gain = 0;
    for (const length of RUN_LENGTHS) {
      for (let start = Math.max(0, place - length + 1); start <= place; start++) {
        const key = this.hash(start, length);
        gain += change * log(this.counts[key] + Math.max(change, 0));
        this.counts[key] += change;
      }
    }
    return gain;
  }

  private hash(start: number, length: number): number {
    let hash = length;
    for (let k = start; k < start + length; k++) hash = Math.imul(hash ^ this.symbols[k], 0x9e3779b1) + (hash >>> 15);
    return hash >>> (32 - HASH_BITS);
  }
}

/**
 * A name for each label, free in its family. `code` is the minified bundle that should gzip well, with the labels in it.
 * The most used labels start with the first names, and then trade them while that pays.
 */
export function namesFor(families: Family[], code: string): Record<string, string> {
  const runs = new Runs(
    code,
    families.flatMap(({ labels }) => labels),
  );
  const names: Record<string, string> = {};
  const give = (label: string | undefined, name: string): number => {
    if (!label) return 0;
    names[label] = name;
    return runs.write(label, name);
  };
  const choices = families.map(({ labels, taken }) => {
    const free = NAMES.filter((name) => !taken.has(name));
    for (const [k, label] of labels.toSorted((a, b) => runs.usesOf(b) - runs.usesOf(a)).entries()) give(label, free[k]);
    return free.slice(0, Math.max(LEAST_CHOICE, labels.length)).filter((name) => name.length === 1);
  });
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    families.forEach(({ labels }, k) => {
      for (const label of labels.filter((each) => runs.usesOf(each) && names[each].length === 1)) {
        for (const name of choices[k]) {
          const [old, other] = [names[label], labels.find((each) => names[each] === name)];
          if (other === label || give(label, name) + give(other, old) > 1e-9) continue;
          give(label, old);
          give(other, name);
        }
      }
    });
  }
  return names;
}

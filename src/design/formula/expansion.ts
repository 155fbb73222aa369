// The algebra of terms (Wilkinson and Rogers 1973), by R's rules.
import { quote } from "../../core/wording.js";
import { nameNode, parseFormula, refuseFormula, type Syntax } from "./parser.js";
import { columnsIn, columnsOf, type Source, sourceOf } from "./variables.js";

/** A formula with its operators worked out. */
export interface Specification {
  outcome: Source;
  sources: Source[];
  /** Each term's places in `sources`, rising. Terms of lower degree come first. */
  terms: number[][];
  offsets: Source[];
  /** Left out unless the formula says. */
  intercept: boolean | undefined;
  /** Every column that the formula names, removed ones too. */
  mentioned: string[];
}

type Terms = Map<string, number[]>;

const MOST_TERMS = 100_000;
/** Bounds the time that a formula such as (a + b + ...)^50 can take. */
const MOST_WORK = 5_000_000;

const termsOf = (list: number[][]): Terms => new Map(list.map((term) => [term.join(), term]));
const merged = (places: number[]): number[] => [...new Set(places)].sort((a, b) => a - b);

/** `others` are the columns that `.` may stand for. `rightSide` takes the place of the formula's own. */
export function specify(formula: string, others: () => readonly string[], rightSide?: string): Specification {
  const parsed = parseFormula(formula);
  const { right } = rightSide === undefined ? parsed : parseFormula(`y ~ ${rightSide.replace(/^\s*~/, "")}`);
  const outcome = outcomeOf(parsed.left);
  const outcomeColumns = columnsIn(outcome.value);
  const sources: Source[] = [];
  const places = new Map<string, number>();
  let intercept: boolean | undefined;
  let work = 0;

  const spend = (amount: number, size: number): void => {
    work += amount;
    if (work > MOST_WORK || size > MOST_TERMS) {
      refuseFormula(`The formula expands to too many terms; the most is ${MOST_TERMS}. Ask for fewer interactions.`);
    }
  };
  const variable = (node: Syntax): number[] => {
    const source = sourceOf(node);
    const key = `${source.kind} ${node.type === "name"} ${source.name}`;
    if (!places.has(key)) places.set(key, sources.push(source) - 1);
    return [places.get(key) as number];
  };
  const add = (terms: Terms, more: Terms): Terms => {
    for (const [key, term] of more) terms.set(key, term);
    spend(more.size, terms.size);
    return terms;
  };
  const cross = (first: Terms, second: Terms): Terms => {
    const terms: Terms = new Map();
    for (const a of first.values()) {
      for (const b of second.values()) {
        const term = merged([...a, ...b]);
        spend(term.length, terms.set(term.join(), term).size);
      }
    }
    return terms;
  };
  const whole = (terms: Terms): Terms => termsOf([merged([...terms.values()].flat())]);

  const combine = (terms: Terms, operator: string, node: Syntax, isAdded: boolean): Terms => {
    if (operator === "^") {
      const power = node.type === "number" ? +node.head : 0;
      if (!Number.isInteger(power) || power < 1) {
        refuseFormula(
          `The power ${quote(node.printed)} must be a whole number from 1. For arithmetic, write I(x^0.5).`,
        );
      }
      if (terms.size === 1 && power > 1) {
        const name = [...terms.values()][0].map((place) => sources[place].name).join(":");
        refuseFormula(
          `In a formula "^" crosses terms, so it does nothing to ${quote(name)}. For a power, write I(x^2).`,
        );
      }
      let result = terms;
      for (let k = 1; k < Math.min(power, terms.size); k++) result = cross(terms, result);
      return result;
    }
    const other = expand(node, operator === "-" ? !isAdded : isAdded);
    if (operator === "+") return add(terms, other);
    if (operator === "-") {
      for (const key of other.keys()) terms.delete(key);
      return terms;
    }
    if (!terms.size || !other.size) {
      refuseFormula(`${quote(operator)} needs a column on each side. For arithmetic, write it inside I().`);
    }
    if (operator === ":") return cross(terms, other);
    if (operator === "%in%") return cross(terms, whole(other));
    if (operator === "/") return add(terms, cross(whole(terms), other));
    if (operator !== "*") refuseFormula(`A comparison belongs inside I(), as in I(x ${operator} 0).`);
    const products = cross(terms, other);
    return add(add(terms, other), products);
  };

  const expand = (node: Syntax, isAdded: boolean): Terms => {
    const { type, head, operands } = node;
    if (type === "operation") {
      // A loop, because a sum of thousands of names would overflow the stack.
      const chain: Syntax[] = [];
      let first = node;
      for (; first.type === type; first = first.operands[0]) chain.push(first);
      return chain.reduceRight(
        (terms, step) => combine(terms, step.head, step.operands[1], isAdded),
        expand(first, isAdded),
      );
    }
    if (type === "sign") return combine(new Map(), head, operands[0], isAdded);
    if (!head) return expand(operands[0], isAdded);
    if (type === "dot") {
      const names = others().filter((name) => !outcomeColumns.includes(name));
      spend(names.length, names.length);
      return termsOf(names.map(nameNode).map(variable));
    }
    if (type !== "number") return termsOf([variable(node)]);
    if (+head !== 0 && +head !== 1)
      refuseFormula(`The number ${head} is not a term. Write arithmetic inside I(), and a name between back quotes.`);
    intercept = (+head === 1) === isAdded;
    return new Map();
  };

  const all = [...expand(right, true).values()].sort((a, b) => a.length - b.length);
  const isOffset = (place: number): boolean => sources[place].kind === "offset";
  if (all.some((term) => term.length > 1 && term.some(isOffset))) {
    refuseFormula('An offset cannot be part of an interaction; add it with "+".');
  }
  const terms = all.filter((term) => !isOffset(term[0]));
  const used = merged(terms.flat());
  if (used.some((place) => sources[place].name === outcome.name)) {
    refuseFormula(`The outcome ${quote(outcome.name)} is also a predictor; remove it from the right side.`);
  }
  const renumbered = new Map(used.map((place, k) => [place, k]));
  return {
    outcome,
    sources: used.map((place) => sources[place]),
    terms: terms.map((term) => term.map((place) => renumbered.get(place) as number)),
    offsets: all.filter((term) => isOffset(term[0])).map((term) => sources[term[0]]),
    intercept,
    mentioned: columnsOf([outcome, ...sources]),
  };
}

/** A formula's outcome alone. Refuses a formula that cannot be parsed. */
export function outcomeOfFormula(formula: string): Source {
  return outcomeOf(parseFormula(formula).left);
}

function outcomeOf(node: Syntax): Source {
  const outcome = node.type === "dot" ? undefined : sourceOf(node);
  if (!outcome || (outcome.kind !== "plain" && outcome.kind !== "factor") || !columnsIn(outcome.value).length) {
    refuseFormula(`The outcome cannot be ${quote(node.printed)}; use a column, or a transform such as log(y).`);
  }
  return outcome;
}

/** Makes a function that lists, in order, the terms that hold all of some variables. */
export function termsHolding(terms: number[][]): (places: number[]) => number[] {
  const byVariable: number[][] = [];
  terms.forEach((term, t) => {
    for (const place of term) {
      byVariable[place] ??= [];
      byVariable[place].push(t);
    }
  });
  return (places) => {
    const fewest = places.map((place) => byVariable[place]).reduce((a, b) => (b.length < a.length ? b : a));
    return fewest.filter((t) => places.every((place) => terms[t].includes(place)));
  };
}

/**
 * For each variable of each term, whether it is a factor that leaves out its reference level. It does when the rest of
 * the term lies within an earlier term (Chambers and Hastie 1992, section 2.4.1).
 */
export function contrastsOf(terms: number[][], isFactor: boolean[], intercept: boolean): boolean[][] {
  const holding = termsHolding(terms);
  let lacksConstant = !intercept;
  return terms.map((term, t) =>
    term.map((place) => {
      if (!isFactor[place]) return false;
      if (lacksConstant) {
        // Without an intercept, the first factor stands in for it.
        lacksConstant = false;
        return false;
      }
      return term.length === 1 || holding(term.filter((other) => other !== place))[0] < t;
    }),
  );
}

// The algebra of terms (Wilkinson and Rogers 1973), by R's rules.
import { column, phrase, quote } from "../../core/wording.js";
import type { GroupingTerm } from "../design.js";
import { columnsIn, columnsOf } from "../expression.js";
import { factorTerm } from "../terms/factor.js";
import type { VariableSpec } from "../trainers/trainer.js";
import { expressionOf, nameOf } from "./arithmetic.js";
import { groupingOf, isBar, onlyGrouping, refuseBareBar } from "./grouping.js";
import { nameNode, parseFormula, refuseFormula, type Speller, type Syntax } from "./parser.js";
import { variableOf } from "./variables.js";

/** A formula with its operators worked out. */
export interface ExpandedFormula {
  outcome: VariableSpec;
  variables: VariableSpec[];
  /** Each term's indices in `variables`, rising. Terms of lower degree come first. */
  terms: number[][];
  offsets: VariableSpec[];
  grouping: GroupingTerm | undefined;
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
const merged = (indices: number[]): number[] => [...new Set(indices)].sort((a, b) => a - b);

/** `others` are the columns that `.` may stand for. `rightSide` takes the place of the formula's own. */
export function expandFormula(
  formula: string,
  others: () => readonly string[],
  rightSide?: string,
  spell?: Speller,
): ExpandedFormula {
  const parsed = parseFormula(formula, spell);
  const { right } = rightSide === undefined ? parsed : parseFormula(`y ~ ${rightSide.replace(/^\s*~/, "")}`, spell);
  const outcome = outcomeOf(parsed.left);
  const outcomeColumns = columnsIn(outcome.value);
  const variables: VariableSpec[] = [];
  const indices = new Map<string, number>();
  let intercept: boolean | undefined;
  let work = 0;

  const spend = (amount: number, size: number): void => {
    work += amount;
    if (work > MOST_WORK || size > MOST_TERMS) {
      refuseFormula(`The formula expands to too many terms; the most is ${MOST_TERMS}.`, "ask for fewer interactions");
    }
  };
  const termOfNode = (node: Syntax, isImplied = false): number[] => {
    const grouping = groupingOf(node);
    const spec: VariableSpec = grouping ? { name: node.printed, value: 0, grouping } : variableOf(node);
    const key = `${spec.term?.key} ${node.type === "name"} ${spec.call ?? spec.name}`;
    if (!indices.has(key)) indices.set(key, variables.push({ ...spec, isImplied }) - 1);
    if (!isImplied) variables[indices.get(key) as number].isImplied = false;
    return [indices.get(key) as number];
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
  /** Every set of at most `most` variables, in the order that crossing them gives, but each made only once. */
  const combinations = (pool: number[], most: number): Terms => {
    const terms: Terms = new Map();
    let sets: { term: number[]; next: number }[] = [{ term: [], next: 0 }];
    for (let degree = 0; degree < most && sets.length > 0; degree++) {
      sets = sets.flatMap(({ term, next }) =>
        pool.slice(next).map((index, k) => {
          const larger = [...term, index].sort((a, b) => a - b);
          spend(1, terms.set(larger.join(), larger).size);
          return { term: larger, next: next + k + 1 };
        }),
      );
    }
    return terms;
  };
  const whole = (terms: Terms): Terms => termsOf([merged([...terms.values()].flat())]);

  const combine = (terms: Terms, operator: string, node: Syntax, isAdded: boolean): Terms => {
    if (operator === "^") {
      const power = node.type === "number" ? Number(node.head) : 0;
      if (!Number.isInteger(power) || power < 1) {
        refuseFormula(
          `The power ${quote(node.printed)} must be a whole number from 1.`,
          "write I(x^0.5) for arithmetic",
        );
      }
      if (terms.size === 1 && power > 1) {
        const name = [...terms.values()][0].map((index) => variables[index].name).join(":");
        refuseFormula(
          `In a formula "^" crosses terms, so it does nothing to ${quote(name)}.`,
          "write I(x^2) for a power",
        );
      }
      const singles = [...terms.values()];
      if (singles.every((term) => term.length === 1)) return combinations(singles.flat(), power);
      let result = terms;
      for (let k = 1; k < Math.min(power, terms.size); k++) result = cross(terms, result);
      return result;
    }
    if (operator.startsWith("|")) refuseBareBar(node);
    if ("!&".includes(operator[0]))
      refuseFormula("A condition belongs inside I(), as in I(x > 0 & z > 0).", 'join terms with "+"');
    const other = expand(node, operator === "-" ? !isAdded : isAdded);
    if (operator === "+") return add(terms, other);
    if (operator === "-") {
      for (const key of other.keys()) terms.delete(key);
      return terms;
    }
    if (!terms.size || !other.size) {
      refuseFormula(`${quote(operator)} needs a column on each side.`, "write arithmetic inside I()");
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
    if (!head && !isBar(operands[0])) return expand(operands[0], isAdded);
    if (type === "dot") {
      const names = others().filter((name) => !outcomeColumns.includes(name));
      spend(names.length, names.length);
      return termsOf(names.map((name) => termOfNode(nameNode(name), true)));
    }
    if (type !== "number") return termsOf([termOfNode(node)]);
    if (Number(head) !== 0 && Number(head) !== 1)
      refuseFormula(`The number ${head} is not a term.`, "write arithmetic inside I(), and a name between back quotes");
    intercept = (Number(head) === 1) === isAdded;
    return new Map();
  };

  const all = [...expand(right, true).values()].sort((a, b) => a.length - b.length);
  const isOffset = (index: number): boolean => !!variables[index].isOffset;
  if (all.some((term) => term.length > 1 && term.some(isOffset))) {
    refuseFormula("An offset cannot be part of an interaction.", 'add it with "+"');
  }
  const grouped = all.filter((term) => term.some((index) => variables[index].grouping));
  if (grouped.some((term) => term.length > 1))
    refuseFormula("Neither strata() nor a random intercept can be part of an interaction.", 'add it with "+"');
  const grouping = onlyGrouping(grouped.map(([index]) => variables[index].grouping as GroupingTerm));
  // A dot does not stand for the columns that name the groups.
  const isGroups = (index: number): boolean => {
    const spec = variables[index];
    return !!spec.grouping || (!!spec.isImplied && !!grouping?.columns.includes(spec.name));
  };
  const terms = all.filter((term) => !isOffset(term[0]) && !term.some(isGroups));
  const used = merged(terms.flat());
  // Bands go by their column's name, unless another variable has it too.
  for (const spec of used.map((index) => variables[index]).filter(({ call }) => call)) {
    if (used.some((index) => variables[index] !== spec && variables[index].name === spec.name))
      spec.name = spec.call as string;
  }
  if (used.some((index) => variables[index].name === outcome.name)) {
    refuseFormula(phrase`The outcome ${column(outcome.name)} is also a predictor.`, "remove it from the right side");
  }
  const renumbered = new Map(used.map((index, k) => [index, k]));
  return {
    outcome,
    variables: used.map((index) => variables[index]),
    terms: terms.map((term) => term.map((index) => renumbered.get(index) as number)),
    offsets: all.filter((term) => isOffset(term[0])).map((term) => variables[term[0]]),
    grouping,
    intercept,
    mentioned: [...columnsOf([outcome, ...variables]), ...variables.flatMap((spec) => spec.grouping?.columns ?? [])],
  };
}

/** A formula's outcome alone. Refuses a formula that cannot be parsed. */
export function outcomeOfFormula(formula: string): VariableSpec {
  return outcomeOf(parseFormula(formula).left);
}

function outcomeOf(node: Syntax): VariableSpec {
  const isTrials = node.type === "call" && node.head === "cbind";
  const outcome = node.type === "dot" ? undefined : isTrials ? trialsOf(node) : variableOf(node);
  if (
    !outcome ||
    outcome.isOffset ||
    (outcome.term && outcome.term !== factorTerm) ||
    !columnsIn(outcome.value).length
  ) {
    refuseFormula(`The outcome cannot be ${quote(node.printed)}.`, "use a column, or a transform such as log(y)");
  }
  return outcome;
}

function trialsOf({ operands, printed }: Syntax): VariableSpec {
  if (operands.length !== 2)
    refuseFormula(
      `${quote(printed)} needs two counts.`,
      "write cbind(events, others) or cbind(events, trials - events)",
    );
  const [events, others] = operands;
  return {
    name: events.label ?? nameOf(events),
    value: ["+", expressionOf(events), expressionOf(others)],
    isTrials: true,
  };
}

import { argumentsOf, refuseCall, wholeArgument } from "../formula/arguments.js";
import type { Syntax } from "../formula/parser.js";
import type { DesignOptions } from "../options.js";
import { countingEncoder, patternCodes } from "../terms/counted.js";
import { bucketsOf, type Hashed, hashTerm, MOST_BITS } from "../terms/hash.js";
import type { TermTrainer, VariableSpec } from "./trainer.js";

type HashSpec = VariableSpec & { bits: number };

const USUAL_BITS = 18;
const USAGE = `write hash(ad), hash(ad:site) or hash(ad, bits = ${USUAL_BITS}), with 1 to ${MOST_BITS} bits`;

/** Reads the call of `hash()`, which learns nothing from the rows. */
export const hashTrainer: TermTrainer = {
  term: hashTerm,
  functions: ["hash"],
  parse(call): HashSpec {
    const fail = (): never => refuseCall(call, USAGE);
    const bits = wholeArgument(argumentsOf(call, ["bits"], 1, USAGE).bits, 1, MOST_BITS, fail) ?? USUAL_BITS;
    const columns: string[] = [];
    const nameOf = ({ type, head }: Syntax): string => (type === "name" ? head : fail());
    let node = call.operands[0];
    for (; node.type === "operation" && node.head === ":"; node = node.operands[0])
      columns.unshift(nameOf(node.operands[1]));
    const value = columns.length > 0 ? { joins: [nameOf(node), ...columns] } : nameOf(node);
    return { term: hashTerm, name: call.printed, value, bits };
  },
  open(spec: HashSpec, { table }, options) {
    const variable = variableOf(spec, options);
    const input = bucketsOf(variable, table, true);
    const codes = (): Int32Array => patternCodes(table.rows, (out) => countingEncoder(input, out));
    return { warnings: [], learn: () => ({ variable, input }), codes };
  },
  start: (spec: HashSpec, _, options) => variableOf(spec, options),
  extend: (variable: Hashed, { table }) => ({ input: bucketsOf(variable, table, true) }),
};

function variableOf({ name, value, bits }: HashSpec, { similarLevels }: DesignOptions): Hashed {
  return { name, value, bits, ...(similarLevels === "merge" && { similarLevels }) };
}

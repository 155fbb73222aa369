// The parts of a formula that say how rows belong together: strata(set) and (1 | group).

import { dropColumn, groupingTerm, option, phrase, quote } from "../../core/wording.js";
import type { GroupingTerm } from "../design.js";
import { factorTrainer } from "../trainers/factor.js";
import { refuseFormula, type Syntax } from "./parser.js";

/** Whether a node is `a | b` or `a || b`. */
export function isBar({ type, head }: Syntax): boolean {
  return type === "operation" && (head === "|" || head === "||");
}

/** The grouping that a node stands for, if any. */
export function groupingOf(node: Syntax): GroupingTerm | undefined {
  const { type, head, operands, printed } = node;
  if (type !== "call") return undefined;
  if (head === "strata") return { kind: "sets", printed, columns: operands.map((operand) => columnOf(operand, node)) };
  if (head || !isBar(operands[0])) return undefined;
  const [effects, group] = operands[0].operands;
  if (group.head === "/" && group.type === "operation") refuseSecondTerm(`${quote(printed)} is two random terms`);
  const name = columnOf(group, node);
  if (effects.type !== "number" || Number(effects.head) !== 1) {
    refuseFormula(
      `Random slopes, as in ${quote(printed)}, are not supported.`,
      `write (1 | ${group.printed}) for a random intercept`,
      phrase`leave the term out and use ${option("cluster", name)}, for standard errors that allow for the groups`,
    );
  }
  return { kind: "random", printed, columns: [name] };
}

/** The values of a grouping are labels anyway, so factor() around it changes nothing. */
function columnOf(node: Syntax, within: Syntax): string {
  const isFactor = node.type === "call" && factorTrainer.functions.includes(node.head) && node.operands.length === 1;
  const { type, head } = isFactor ? node.operands[0] : node;
  if (type === "name" && !node.label) return head;
  refuseFormula(
    `${quote(within.printed)} needs a column's name in place of ${quote(node.printed)}.`,
    "add a column that has a value for each group",
  );
}

function refuseSecondTerm(fault: string): never {
  refuseFormula(
    `${fault}, and only one random intercept is supported.`,
    phrase`keep the inner one, and name the outer groups in ${option("cluster")}`,
    "write factor() for the one that has few groups",
  );
}

/** The one grouping of a formula, if it has any. */
export function onlyGrouping(groupings: GroupingTerm[]): GroupingTerm | undefined {
  const [first, second] = groupings;
  if (!second) return first;
  if (first.kind !== second.kind) {
    const problem = phrase`${groupingTerm(first)} and ${groupingTerm(second)} do not go together.`;
    refuseFormula(problem, dropColumn(first.columns[0]), dropColumn(second.columns[0]));
  }
  const both = `The formula has ${quote(first.printed)} and ${quote(second.printed)}`;
  if (first.kind === "random") refuseSecondTerm(both);
  refuseFormula(`${both}.`, "write strata(a, b) for sets that two columns define");
}

/** Refuses a bar that is not inside brackets of its own. */
export function refuseBareBar(group: Syntax): never {
  refuseFormula(
    'Fixed effects after "|" are not supported.',
    `write + (1 | ${group.printed}) for a random intercept`,
    `write + strata(${group.printed}) for matched sets`,
    `write + factor(${group.printed}) for a coefficient for each group`,
  );
}

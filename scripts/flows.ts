// The places in the source where a value passes from one type to another, or where text names a property.
import * as ts from "typescript/ast";
import { type Checker, TypeFlags } from "typescript/sync";
import { type Exposure, mayHaveProperties, partsOf } from "./exposure.js";
import { isForeign } from "./kinship.js";
import { declaresProperty } from "./syntax.js";

/** Whether the expression's value is handed to a place that has a type of its own. */
function isHandedOn(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent || !ts.isExpression(node) || node === parent.type) return false;
  // `new Map()` has the type Map<any, any>, and holds nothing.
  if (ts.isNewExpression(node) && node.getText() === "new Map()") return false;
  if (ts.isCallOrNewExpression(parent)) return parent.arguments?.includes(node) ?? false;
  if (ts.isBinaryExpression(parent)) return node === parent.right && ts.isAssignmentOperator(parent.operatorToken.kind);
  if (ts.isReturnStatement(parent) || ts.isYieldExpression(parent)) return true;
  return node === parent.body || (node === parent.initializer && parent.type !== undefined);
}

/** The values that an expression chooses from or spreads. Its own type may name only one of theirs. */
function branchesOf(node: ts.Node): ts.Node[] {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node))
    return /^(\?\?|\|\|)$/.test(node.operatorToken.getText()) ? [node.left, node.right] : [];
  if (ts.isBindingElement(node)) return node.initializer ? [node.initializer] : [];
  if (!ts.isObjectLiteralExpression(node)) return [];
  return node.properties.filter(ts.isSpreadAssignment).map(({ expression }) => expression);
}

/** The type of a literal with a spread leaves out keys that are overwritten, and all of them if it spreads `any`. */
function followSpread({ expression, parent }: ts.SpreadAssignment, checker: Checker, exposure: Exposure): void {
  const own = checker.getSymbolAtLocation(parent.properties.filter(declaresProperty).map(({ name }) => name));
  const [spread, whole] = checker.getTypeAtLocation([expression, parent]);
  exposure.kinship.join([...own, ...partsOf(whole).flatMap((part) => part.getProperties())]);
  if (!partsOf(spread).some((part) => part.flags & TypeFlags.Any || part.getStringIndexType())) return;
  exposure.expose(whole);
  for (const member of own) {
    exposure.kept.add(member);
    exposure.expose(checker.getTypeOfSymbol(member));
  }
}

const functionOf = (node: ts.Node): ts.Node => (node.parameters ? node : functionOf(node.parent));

/** Follows the values that are passed, assigned, returned, merged or cast. */
export function followValues(nodes: ts.Node[], checker: Checker, exposure: Exposure): void {
  const values = nodes.filter(isHandedOn);
  checker.getTypeAtLocation(values).forEach((type, k) => {
    if (mayHaveProperties(type)) exposure.flow(type, checker.getContextualType(values[k]) ?? type);
  });
  for (const node of nodes) {
    if (ts.isSpreadAssignment(node)) followSpread(node, checker, exposure);
    else if (ts.isThrowStatement(node)) exposure.expose(checker.getTypeAtLocation(node.expression));
    else if (ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node)) {
      const [from, to] = checker.getTypeAtLocation([node.expression, node.type]);
      exposure.flow(from, to);
    } else if (branchesOf(node).length) {
      const [whole, ...branches] = checker.getTypeAtLocation([node, ...branchesOf(node)]);
      for (const branch of branches) exposure.flow(branch, whole);
    } else if (ts.isArrayLiteralExpression(node) && node.elements.length > 1) {
      const [list, ...items] = checker.getTypeAtLocation([node, ...node.elements]);
      if (!list.isTupleType()) for (const item of items) exposure.flow(item, list.getNumberIndexType() ?? item);
    } else if (ts.isReturnStatement(node) && node.expression && !functionOf(node).type) {
      const result = checker.getSignatureFromDeclaration(functionOf(node)).getReturnType();
      exposure.flow(checker.getTypeAtLocation(node.expression), checker.getAwaitedType(result) ?? result);
    } else if (ts.isTypeReferenceNode(node) && /^(Extract|Exclude)$/.test(node.typeName.text)) {
      exposure.flow(...checker.getTypeAtLocation([...node.typeArguments]));
    } else if (ts.isTypePredicateNode(node) && node.type) {
      // The guard may be asked about a user's object, whose keys can be anything.
      exposure.exposeKeys(checker.getTypeAtLocation(node.type));
    } else if (ts.isHeritageClause(node)) {
      const [own, ...bases] = checker.getTypeAtLocation([node.parent, ...node.types]);
      for (const base of bases) exposure.flow(own, base);
    } else if (ts.isCallOrNewExpression(node) && node.expression.getText() === "Object.assign") {
      const [target, ...sources] = checker.getTypeAtLocation([...node.arguments]);
      for (const source of sources) exposure.flow(source, target);
    } else if (ts.isCallOrNewExpression(node)) {
      const signature = checker.getResolvedSignature(node);
      if (!signature.target || isForeign({ declarations: [signature.declaration ?? []].flat() })) continue;
      const parameters = signature.getTarget().getTypeParameters();
      checker.getTypeArgumentsForResolvedSignature(signature).forEach((type, k) => {
        exposure.flow(type, parameters[k] ?? type);
      });
    }
  }
}

/** Whether a string names a property: as a quoted key, or for a function of Object or Reflect. */
function mayBeKey(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent)) return /^(Object|Reflect)\./.test(parent.expression.getText());
  return node === parent.name || node === parent.propertyName || ts.isComputedPropertyName(parent);
}

/** Keeps the keys of objects that are listed, searched or indexed by text. Returns the other strings that are keys. */
export function followStrings(nodes: ts.Node[], checker: Checker, exposure: Exposure): string[] {
  const lookups: ts.Node[] = [];
  for (const node of nodes) {
    if (ts.isElementAccessExpression(node)) lookups.push(node.expression, node.argumentExpression);
    else if (ts.isForInStatement(node)) exposure.exposeKeys(checker.getTypeAtLocation(node.expression));
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      if (!ts.isStringLiteral(node.left)) lookups.push(node.right, node.left);
      else {
        const members = partsOf(checker.getTypeAtLocation(node.right)).flatMap((part) => part.getProperties());
        exposure.kinship.join(members);
        for (const member of members) if (member.name === node.left.text) exposure.kept.add(member);
      }
    }
  }
  const types = checker.getTypeAtLocation(lookups);
  for (let k = 0; k < types.length; k += 2) {
    if (!(types[k + 1].flags & TypeFlags.NumberLike)) exposure.exposeKeys(types[k]);
  }
  return nodes.filter((node) => ts.isStringLiteralLikeNode(node) && mayBeKey(node)).map(({ text }) => text);
}

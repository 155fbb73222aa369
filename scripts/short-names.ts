// Short names for the properties that only typed code of ours can see. The type checker decides which those are.
import { resolve } from "node:path";
import * as ts from "typescript/ast";
import { type Checker, type Symbol as Member, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import { Exposure, isForeign, mayHaveProperties } from "./exposure.js";
import { nodesOf, typescript } from "./syntax.js";

/** Names that the language itself looks for on any object. */
const PROTOCOL = [
  ...Object.getOwnPropertyNames(Object.prototype),
  ..."prototype then toJSON next return throw done value".split(" "),
];
const LETTERS = [..."etarnsiolfduchmpgbvwykxzjqETARNSIOLFDUCHMPGBVWYKXZJQ"];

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

/** Follows the values that are passed, assigned, returned or cast. */
function followValues(nodes: ts.Node[], checker: Checker, exposure: Exposure): void {
  const values = nodes.filter(isHandedOn);
  checker.getTypeAtLocation(values).forEach((type, k) => {
    if (mayHaveProperties(type)) exposure.flow(type, checker.getContextualType(values[k]) ?? type);
  });
  for (const node of nodes) {
    if (ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node)) {
      const [from, to] = checker.getTypeAtLocation([node.expression, node.type]);
      exposure.flow(from, to);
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

/** Whether a string names a property: as a quoted key, in a test with `in`, or for a function of Object or Reflect. */
function mayBeKey(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent)) return /^(Object|Reflect)\./.test(parent.expression.getText());
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.InKeyword;
  return node === parent.name || node === parent.propertyName || ts.isComputedPropertyName(parent);
}

/** Keeps the keys of objects that are listed or indexed by text, and every string that is used as a key. */
function followStrings(nodes: ts.Node[], checker: Checker, exposure: Exposure): void {
  const lookups: ts.Node[] = [];
  for (const node of nodes) {
    if (ts.isElementAccessExpression(node)) lookups.push(node.expression, node.argumentExpression);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      if (!ts.isStringLiteral(node.left)) lookups.push(node.right, node.left);
    } else if (ts.isForInStatement(node)) exposure.exposeKeys(checker.getTypeAtLocation(node.expression));
    else if (ts.isStringLiteralLikeNode(node) && mayBeKey(node)) exposure.names.add(node.text);
  }
  const types = checker.getTypeAtLocation(lookups);
  for (let k = 0; k < types.length; k += 2) {
    if (!(types[k + 1].flags & TypeFlags.NumberLike)) exposure.exposeKeys(types[k]);
  }
}

/** Every property name that the code reads or writes, once for each use. Keeps those that are not members of our types. */
function namesUsed(nodes: ts.Node[], checker: Checker, exposure: Exposure): string[] {
  const accesses = nodes.filter(ts.isPropertyAccessExpression).map(({ name }) => name);
  const uses = checker.getSymbolAtLocation(accesses).map((member, k): [string, Member?] => [accesses[k].text, member]);
  for (const node of nodes.filter(ts.isObjectBindingPattern)) {
    const type: Type = checker.getTypeAtLocation(node).getNonNullableType();
    for (const { propertyName, name, dotDotDotToken } of node.elements) {
      const { text } = propertyName ?? name;
      if (text && !dotDotDotToken) uses.push([text, type.getProperty(text)]);
    }
  }
  for (const [name, member] of uses) {
    const isOurs = member && member.flags & SymbolFlags.ClassMember && member.declarations.length && !isForeign(member);
    if (!isOurs) exposure.names.add(name);
  }
  return uses.map(([name]) => name);
}

/** A short name for each internal property of a TypeScript project. What the `entries` export is public. */
export function shortNames(configuration: string, entries: string[]): Record<string, string> {
  const [{ program, checker }] = typescript()
    .createSnapshot({ openProjects: [resolve(configuration)] })
    .getProjects();
  // The page is built apart, and sees the library as any user does.
  const files = program.getRootFileNames().filter((name) => !/\.d\.ts$|\/src\/page\//.test(name));
  const nodes = files.flatMap((name) => nodesOf(program.getSourceFile(name)));
  const exposure = new Exposure(checker);
  for (const entry of entries) {
    for (const exported of checker.getExportsOfModule(checker.getSymbolOfSourceFile(resolve(entry)))) {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      exposure.expose(checker.getTypeOfSymbol(symbol));
      exposure.expose(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  followValues(nodes, checker, exposure);
  followStrings(nodes, checker, exposure);
  // The shortest names go to those that the main entry uses most.
  const isMain = (node: ts.Node): boolean => !/\/src\/(cli|io|plot|report)\//.test(node.getSourceFile().fileName);
  const counts = new Map(namesUsed(nodes, checker, exposure).map((name) => [name, 0]));
  for (const name of namesUsed(nodes.filter(isMain), checker, exposure)) counts.set(name, counts.get(name) + 1);
  const internal = [...counts.keys()].filter(
    (name) => /^\w{3,}$/.test(name) && !exposure.names.has(name) && !PROTOCOL.includes(name),
  );
  const keys = nodes.filter((node) => ts.isObjectLiteralElement(node) || ts.isClassElement(node));
  const taken = new Set([...exposure.names, ...counts.keys(), ...keys.map(({ name }) => name?.text)]);
  const free = ["", ...LETTERS].flatMap((a) => LETTERS.map((b) => a + b)).filter((name) => !taken.has(name));
  // Past the single letters, names go in the order of the source, so that neighbours share their first letter.
  const lettered = internal
    .toSorted((a, b) => counts.get(b) - counts.get(a))
    .slice(
      0,
      free.findIndex((name) => name[1]),
    );
  const ordered = new Set([...lettered, ...internal.filter((name) => counts.get(name)), ...internal]);
  return Object.fromEntries([...ordered].map((name, k) => [name, free[k]]));
}

// Where the source spells a property's name, and the source with other names in those places.
import * as ts from "typescript/ast";
import type { Checker, Symbol as Member } from "typescript/sync";
import { declaresProperty, nodesOf } from "./syntax.js";

/** The type and the keys in `T["key"]`, `Pick<T, "key">` and `Omit<T, "key">`. */
function selectionOf(node: ts.Node): readonly ts.Node[] {
  if (ts.isIndexedAccessTypeNode(node)) return [node.objectType, node.indexType];
  return /^(Pick|Omit)$/.test((node.typeName ?? node.expression)?.text) ? (node.typeArguments ?? []) : [];
}

/** Each name that refers to a property, and that property. What is read from a record or from `any` is exposed, and left out. */
export function referencesIn(nodes: ts.Node[], checker: Checker): Map<ts.Node, Member> {
  const names = nodes.flatMap((node) => (ts.isPropertyAccessExpression(node) ? node.name : []));
  const references = new Map(checker.getSymbolAtLocation(names).map((member, k) => [names[k], member]));
  const lookUp = (owner: ts.Node, keys: ts.Node[]): void => {
    const type = checker.getApparentType(checker.getTypeAtLocation(owner).getNonNullableType());
    for (const key of keys) references.set(key, type.getProperty(key.text));
  };
  for (const node of nodes) {
    const [owner, keys] = selectionOf(node);
    if (keys) lookUp(owner, nodesOf(keys).filter(ts.isStringLiteral));
    if (!ts.isObjectBindingPattern(node)) continue;
    const named = node.elements.filter(({ dotDotDotToken }) => !dotDotDotToken);
    lookUp(node, named.map(({ propertyName, name }) => propertyName ?? name).filter(ts.isIdentifier));
  }
  return new Map([...references].filter(([, member]) => member));
}

/** A file's text, with new names at some mentions of properties. */
export function respelled(file: ts.SourceFile, names: Map<ts.Node, string>): string {
  const variables = new Map<ts.Node, string>();
  let [text, position] = ["", 0];
  for (const node of nodesOf(file)) {
    const { parent } = node;
    // A parameter that declares a property is a variable too, throughout its constructor.
    for (const { name } of ts.isConstructorDeclaration(node) ? node.parameters : []) {
      if (!names.has(name)) continue;
      for (const use of nodesOf(node))
        if (ts.isIdentifier(use) && use.text === name.text) variables.set(use, names.get(name));
    }
    if (!names.has(node) && !variables.has(node)) continue;
    const [key, variable] = [names.get(node) ?? node.text, variables.get(node) ?? node.text];
    const isBound = ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && !parent.propertyName;
    const isBoth = node === parent.name && (isBound || ts.isShorthandPropertyAssignment(parent));
    const isKey =
      node === parent.propertyName ||
      (node === parent.name && (ts.isPropertyAccessExpression(parent) || declaresProperty(parent)));
    text += file.text.slice(position, node.getStart());
    text += ts.isStringLiteral(node) ? `"${key}"` : isBoth ? `${key}: ${variable}` : isKey ? key : variable;
    position = node.end;
  }
  return text + file.text.slice(position);
}

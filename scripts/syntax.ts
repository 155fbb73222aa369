import * as ts from "typescript/ast";
import { API } from "typescript/sync";

let running: API | undefined;

/** TypeScript's parser and checker, which run in a process of their own. */
export function typescript(): API {
  running ??= new API();
  return running;
}

/** Ends that process. */
export function closeTypescript(): void {
  running?.close();
  running = undefined;
}

/** The syntax tree of a module's source. */
export function parse(text: string): ts.SourceFile {
  return typescript().createSourceFile("source.ts", text).sourceFile;
}

/** A node and all that it holds. */
export function nodesOf(root: ts.Node, nodes: ts.Node[] = []): ts.Node[] {
  nodes.push(root);
  root.forEachChild((child) => void nodesOf(child, nodes));
  return nodes;
}

const isParameterProperty = (node: ts.Node): boolean =>
  ts.isParameterDeclaration(node) && Boolean(node.modifierFlags & ts.ModifierFlags.ParameterPropertyModifier);

/** Whether the node declares a property with a plain name. */
export const declaresProperty = (node: ts.Node): boolean =>
  (ts.isObjectLiteralElement(node) || ts.isClassElement(node) || ts.isTypeElement(node) || isParameterProperty(node)) &&
  node.name?.kind === ts.SyntaxKind.Identifier;

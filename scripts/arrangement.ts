// Finds the statements of a bundle that may change places, and puts them in the order that gzips best.
import * as ts from "typescript/ast";
import { byLikeness } from "./likeness.js";
import { nodesOf, parse } from "./syntax.js";

/** The functions and plain classes of a module, which run nothing when defined, and its other statements in order. */
interface Parts {
  imports: string[];
  definitions: string[];
  others: string[];
}

function isInert(value: ts.Node | undefined): boolean {
  if (!value || !ts.isClassExpression(value)) return value !== undefined && ts.isArrowFunction(value);
  const runs = (node: ts.Node): boolean =>
    ts.isHeritageClause(node) || ts.isComputedPropertyName(node) || /^static\b/.test(node.getText());
  return !nodesOf(value).some(runs);
}

/** An arrow is shorter, and the same to any caller that does not use `new`. */
function asArrow(node: ts.FunctionDeclaration): string {
  const text = node.getText();
  const isOwn = (part: ts.Node): boolean => part.kind === ts.SyntaxKind.ThisKeyword || part.text === "arguments";
  if (node.asteriskToken || nodesOf(node).some(isOwn)) return text;
  const parameters = node.parameters.map((parameter) => parameter.getText());
  return `var ${node.name.text}=${node.modifiers ? "async" : ""}(${parameters})=>${node.body.getText()};`;
}

function partsOf(code: string): Parts {
  const parts: Parts = { imports: [], definitions: [], others: [] };
  for (const node of parse(code).statements) {
    if (ts.isImportDeclaration(node)) parts.imports.push(node.getText());
    else if (ts.isFunctionDeclaration(node)) parts.definitions.push(asArrow(node));
    else if (ts.isVariableStatement(node) && node.getText().startsWith("var")) {
      for (const variable of node.declarationList.declarations) {
        parts[isInert(variable.initializer) ? "definitions" : "others"].push(`var ${variable.getText()};`);
      }
    } else parts.others.push(node.getText());
  }
  return parts;
}

/** The same modules, given in the order of their bundle. Each has its definitions first, like ones side by side. */
export function arranged(modules: string[]): string[] {
  const parts = modules.map(partsOf);
  const stages = parts.flatMap(({ definitions, others }, module) =>
    [definitions, ...others.map((text) => [text])].map((texts) => ({ texts, module })),
  );
  const pieces = byLikeness(
    stages.flatMap(({ texts, module }, stage) => texts.map((text) => ({ text, stage, module }))),
  );
  return parts.map(({ imports }, k) =>
    [...imports, ...pieces.filter(({ module }) => module === k).map(({ text }) => text)].join("\n"),
  );
}

// Puts a bundle's like functions side by side. Gzip looks back only 32 kB, and near repeats cost it the fewest bits.
import * as ts from "typescript/ast";
import { nodesOf, parse } from "./syntax.js";

/** Likeness is judged by shared runs of this many characters. */
const RUN_LENGTH = 6;
/** A run that was last written this many characters ago counts half. */
const REACH = 16_000;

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

/** Each next text is the one with the largest share of its runs written lately. Rare runs count most. */
function byLikeness(texts: string[]): string[] {
  const runs = new Map<string, { holders: number; writtenAt: number }>();
  const waiting = texts.map((text) => {
    const own = new Set(Array.from(text.slice(RUN_LENGTH - 1), (_, i) => text.slice(i, i + RUN_LENGTH)));
    for (const key of own) if (!runs.has(key)) runs.set(key, { holders: 0, writtenAt: -Infinity });
    const held = [...own].map((key) => runs.get(key));
    for (const run of held) run.holders++;
    return { text, held };
  });
  for (const entry of waiting) entry.held = entry.held.filter(({ holders }) => holders > 1);
  const ordered: string[] = [];
  for (let position = 0; waiting.length; ) {
    const shares = waiting.map(({ held }) => {
      let [recent, all] = [0, 1];
      for (const { holders, writtenAt } of held) {
        recent += 1 / holders / (1 + (position - writtenAt) / REACH);
        all += 1 / holders;
      }
      return recent / all;
    });
    const [{ text, held }] = waiting.splice(shares.indexOf(Math.max(...shares)), 1);
    position += text.length;
    for (const run of held) run.writtenAt = position;
    ordered.push(text);
  }
  return ordered;
}

/** The same bundled module, with its definitions first and in an order that compresses well. */
export function arranged(code: string): string {
  const { imports, definitions, others } = partsOf(code);
  return [...imports, ...byLikeness(definitions), ...others].join("\n");
}

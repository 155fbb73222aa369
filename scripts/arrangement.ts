// Puts a bundle's like functions side by side. Gzip looks back only 32 kB, and near repeats cost it the fewest bits.
import * as ts from "typescript/ast";
import { nodesOf, parse } from "./syntax.js";

/** Likeness is judged by shared runs of this many characters. */
const RUN_LENGTH = 5;
/** A run that was last written this many characters ago counts half. */
const REACH = 30_000;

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

/** A piece of text that definitions may share. */
interface Run {
  holders: number;
  /** The characters written before its last use ended. */
  writtenAt: number;
}

/** For each text, its runs that some other text has too. */
function sharedRuns(texts: string[]): Map<string, Run[]> {
  const runs = new Map<string, Run>();
  const held = texts.map((text) =>
    [...new Set(Array.from(text.slice(RUN_LENGTH - 1), (_, i) => text.slice(i, i + RUN_LENGTH)))].map((key) => {
      const run = runs.get(key) ?? { holders: 0, writtenAt: -Infinity };
      runs.set(key, run);
      run.holders++;
      return run;
    }),
  );
  return new Map(texts.map((text, k) => [text, held[k].filter(({ holders }) => holders > 1)]));
}

/** The share of some runs that were written lately. Rare runs count most. */
function familiarity(runs: Run[], position: number): number {
  let [recent, all] = [0, 1];
  for (const { holders, writtenAt } of runs) {
    recent += 1 / holders / (1 + (position - writtenAt) / REACH);
    all += 1 / holders;
  }
  return recent / all;
}

/** The same modules, given in the order of their bundle. Each has its definitions first, always the most familiar next. */
export function arranged(modules: string[]): string[] {
  const parts = modules.map(partsOf);
  const runs = sharedRuns(parts.flatMap(({ definitions }) => definitions));
  let position = 0;
  return parts.map(({ imports, definitions, others }) => {
    const ordered: string[] = [];
    while (definitions.length) {
      const shares = definitions.map((text) => familiarity(runs.get(text), position));
      const [text] = definitions.splice(shares.indexOf(Math.max(...shares)), 1);
      position += text.length;
      for (const run of runs.get(text)) run.writtenAt = position;
      ordered.push(text);
    }
    return [...imports, ...ordered, ...others].join("\n");
  });
}

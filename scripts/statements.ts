// The statements of a minified module, and which of them each needs to have before it.
import * as ts from "typescript/ast";
import type { Piece } from "./likeness.js";
import { nodesOf } from "./syntax.js";

/** A statement, or one variable of a `var` statement. */
interface Statement extends Piece {
  name?: string;
  /** All the variables that it names, within its functions too. */
  mentions: string[];
  /** The variables that a plain definition reads. Any other statement may do anything when the module loads. */
  reads?: string[];
}

/** Whether a statement imports or exports. Where it stands among the others makes no difference. */
export const isLinkage = (node: ts.Node): boolean => ts.isImportDeclaration(node) || ts.isExportDeclaration(node);

const isVariable = (node: ts.Node): boolean =>
  ts.isIdentifier(node) && (node !== node.parent.name || ts.isShorthandPropertyAssignment(node.parent));

const variablesIn = (node: ts.Node): string[] =>
  nodesOf(node)
    .filter(isVariable)
    .map(({ text }) => text);

/** The variables whose values a plain value holds. It is plain if making it runs no code and looks into no object. */
function readsOf(value: ts.Node): string[] | undefined {
  const readsOfAll = (parts: readonly ts.Node[]): string[] | undefined => {
    const reads = parts.map(readsOf);
    return reads.includes(undefined) ? undefined : reads.flat();
  };
  if (ts.isIdentifier(value)) return [value.text];
  if (value.name && ts.isComputedPropertyName(value.name)) return undefined;
  if (ts.isFunctionLikeDeclaration(value) || !nodesOf(value).some(ts.isIdentifier)) return [];
  if (ts.isArrayLiteralExpression(value)) return readsOfAll(value.elements);
  if (ts.isObjectLiteralExpression(value)) return readsOfAll(value.properties);
  if (ts.isShorthandPropertyAssignment(value)) return [value.name.text];
  if (ts.isPropertyAssignment(value)) return readsOf(value.initializer);
  if (ts.isPropertyDeclaration(value)) return value.modifiers ? undefined : [];
  if (!ts.isClassExpression(value)) return undefined;
  return readsOfAll([...(value.heritageClauses ?? []).map(({ types }) => types[0].expression), ...value.members]);
}

/** The variables that are assigned somewhere, so that it matters when they are read. */
function assignedIn(file: ts.SourceFile): Set<string> {
  const targets = nodesOf(file).flatMap((node) => {
    if (ts.isBinaryExpression(node)) return ts.isAssignmentOperator(node.operatorToken.kind) ? node.left : [];
    if (ts.isForInStatement(node) || ts.isForOfStatement(node)) return node.initializer;
    const isStep = [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(node.operator);
    return isStep ? node.operand : [];
  });
  const isMember = (node: ts.Node): boolean =>
    ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  return new Set(targets.filter((node) => !isMember(node)).flatMap(variablesIn));
}

/** An arrow is shorter, and the same to any caller that does not use `new`. */
function asArrow(node: ts.FunctionDeclaration): string {
  const isOwn = (part: ts.Node): boolean => part.kind === ts.SyntaxKind.ThisKeyword || part.text === "arguments";
  if (node.asteriskToken || nodesOf(node).some(isOwn)) return node.getText();
  const parameters = node.parameters.map((parameter) => parameter.getText());
  return `var ${node.name.text}=${node.modifiers ? "async" : ""}(${parameters})=>${node.body.getText()};`;
}

/** Functions come first, as the language has it. */
function statementsOf(file: ts.SourceFile): Statement[] {
  const assigned = assignedIn(file);
  const statementOf = (node: ts.Node, text: string, reads?: string[]): Statement => ({
    text,
    name: node.name?.text,
    mentions: variablesIn(node),
    reads: reads?.some((name) => assigned.has(name)) ? undefined : reads,
    needs: [],
  });
  const others = file.statements.flatMap((node) => {
    if (isLinkage(node) || ts.isFunctionDeclaration(node)) return [];
    if (!ts.isVariableStatement(node) || !node.getText().startsWith("var")) return statementOf(node, node.getText());
    return node.declarationList.declarations.map((variable) => {
      const { name, initializer } = variable;
      return statementOf(
        variable,
        `var ${variable.getText()};`,
        ts.isIdentifier(name) ? (initializer ? readsOf(initializer) : []) : undefined,
      );
    });
  });
  const functions = file.statements.filter(ts.isFunctionDeclaration);
  return [...functions.map((node) => statementOf(node, asArrow(node), [])), ...others];
}

/**
 * All but a module's imports and exports, in an order that meets their needs. Statements that run code keep their order,
 * and stay after each definition that they can reach, perhaps through a function that an earlier one has stored.
 * A plain definition only stays after what it reads.
 */
export function piecesOf(file: ts.SourceFile): Piece[] {
  const statements = statementsOf(file);
  const named = new Map(statements.map((statement) => [statement.name, statement]));
  const reached = new Set<Statement>();
  const reach = (statement: Statement | undefined): void => {
    if (!statement || reached.has(statement)) return;
    reached.add(statement);
    for (const name of statement.mentions) reach(named.get(name));
  };
  statements.forEach((statement, k) => {
    const { reads } = statement;
    if (!reads) reach(statement);
    // A statement with no name of its own may declare several.
    const isNeeded = (other: Statement): boolean =>
      reads ? reads.includes(other.name) || (reads.length > 0 && !other.name) : reached.has(other);
    statement.needs = statements.slice(0, k).filter(isNeeded);
  });
  // Those that hold each other back are slow to move, and do best if they start among the first.
  const early = new Set(statements.flatMap((statement) => (statement.reads ? [] : [statement, ...statement.needs])));
  return statements.toSorted((a, b) => Number(early.has(b)) - Number(early.has(a)));
}

import type { Node, SourceFile } from "typescript/ast";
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
export function parse(text: string): SourceFile {
  return typescript().createSourceFile("source.ts", text).sourceFile;
}

/** A node and all that it holds. */
export function nodesOf(root: Node, nodes: Node[] = []): Node[] {
  nodes.push(root);
  root.forEachChild((child) => void nodesOf(child, nodes));
  return nodes;
}

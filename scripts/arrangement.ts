// Puts the statements of a bundle in the order that gzips best.
import { byLikeness, type Piece } from "./likeness.js";
import { isLinkage, piecesOf } from "./statements.js";
import { parse } from "./syntax.js";

/** The same modules, given in the order of their bundle, with like statements side by side. */
export function arranged(modules: string[]): string[] {
  const files = modules.map(parse);
  const groups = files.map(piecesOf);
  // An empty piece between two modules keeps each statement in its own.
  const borders = groups.map((_, k): Piece => ({ text: "", needs: groups[k - 1] ?? [] }));
  groups.forEach((group, k) => {
    for (const piece of group) piece.needs.push(borders[k]);
  });
  const order = byLikeness(groups.flatMap((group, k) => [borders[k], ...group]));
  return files.map(({ statements }, k) => {
    const linkage = statements.filter(isLinkage).map((node) => node.getText());
    return [...linkage, ...order.filter((piece) => groups[k].includes(piece)).map(({ text }) => text)].join("\n");
  });
}

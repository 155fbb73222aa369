// Which object types may describe the same object. Properties of unrelated types can be named without regard to each other.
import type { Node } from "typescript/ast";
import type { Symbol as Member } from "typescript/sync";
import { declaresProperty } from "./syntax.js";

const isForeignFile = (path: string): boolean => path.endsWith(".d.ts") || path.includes("/node_modules/");

/** Whether a library, the runtime or an ambient declaration owns the symbol. */
export const isForeign = (symbol: Member | undefined): boolean =>
  symbol?.declarations.some(({ path }) => isForeignFile(path)) ?? false;

/** Where our source declares a property. A foreign one, or a key of a record, is declared nowhere. */
export const declarationsOf = ({ declarations }: Member): Node[] =>
  declarations
    .filter(({ path }) => !isForeignFile(path))
    .map((handle) => handle.resolve())
    .filter(declaresProperty);

/** Whether our source has all the declarations of a property, so that it could be renamed. */
export const isOurs = (member: Member): boolean =>
  member.declarations.length > 0 && declarationsOf(member).length === member.declarations.length;

/** Disjoint sets of classes, interfaces and literals. */
export class Kinship {
  private readonly links = new Map<Node, Node>();

  /** The node that stands for all types akin to the one that holds this declaration. */
  familyOf(declaration: Node): Node {
    // A parameter of a constructor declares a property of the class.
    let family = declaration.parent.parameters ? declaration.parent.parent : declaration.parent;
    while (this.links.has(family)) family = this.links.get(family);
    return family;
  }

  /** Notes that one object may have all these properties. */
  join(members: readonly Member[]): void {
    const [first, ...others] = new Set(members.flatMap(declarationsOf).map(this.familyOf, this));
    for (const other of others) this.links.set(other, first);
  }
}

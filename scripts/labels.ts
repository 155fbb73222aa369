// Labels for the properties that only typed code of ours can see. The type checker decides which those are.
import { resolve } from "node:path";
import type { Node } from "typescript/ast";
import { type Checker, SymbolFlags } from "typescript/sync";
import { Exposure } from "./exposure.js";
import { followStrings, followValues } from "./flows.js";
import { declarationsOf, isOurs } from "./kinship.js";
import { referencesIn, respelled } from "./mentions.js";
import type { Family } from "./naming.js";
import { declaresProperty, nodesOf, typescript } from "./syntax.js";

/** Names that the language itself looks for on any object. */
const PROTOCOL = [
  ...Object.getOwnPropertyNames(Object.prototype),
  ..."prototype then toJSON next return throw done".split(" "),
];

/** A project whose internal properties are labelled by family, as `rows$7`. */
export interface Labelling {
  /** The text of each file. A missed flow is a type error here. */
  sources: Map<string, string>;
  families: Family[];
  /** The label for each export of the binary. */
  kernels: Record<string, string>;
}

/** All that has one name in one family of types. */
interface Property {
  name: string;
  label: string;
  family: Family;
  isKept: boolean;
  mentions: Node[];
}

function exposeExports(entry: string, checker: Checker, exposure: Exposure): void {
  for (const exported of checker.getExportsOfModule(checker.getSymbolOfSourceFile(resolve(entry)))) {
    const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    exposure.expose(checker.getTypeOfSymbol(symbol));
    exposure.expose(checker.getDeclaredTypeOfSymbol(symbol));
  }
}

function propertiesIn(nodes: Node[], checker: Checker, exposure: Exposure): Property[] {
  followValues(nodes, checker, exposure);
  const reserved = new Set([...PROTOCOL, ...followStrings(nodes, checker, exposure)]);
  const references = referencesIn(nodes, checker);
  for (const member of references.values()) {
    exposure.kinship.join([member]);
    if (!isOurs(member)) exposure.kept.add(member);
  }
  const families = new Map<Node, Family & { number: number }>();
  const properties = new Map<string, Property>();
  const propertyOf = (declaration: Node): Property => {
    const [root, name] = [exposure.kinship.familyOf(declaration), declaration.name.text];
    const family = families.get(root) ?? { number: families.size, labels: [], taken: new Set(reserved) };
    const label = `${name}$${family.number}`;
    const isKept = reserved.has(name) || !/^\w+$/.test(name);
    families.set(root, family);
    if (!properties.has(label)) properties.set(label, { name, label, family, isKept, mentions: [] });
    return properties.get(label);
  };
  for (const node of nodes.filter(declaresProperty)) propertyOf(node).mentions.push(node.name);
  for (const [node, member] of references) {
    const [declaration] = declarationsOf(member);
    if (declaration) propertyOf(declaration).mentions.push(node);
  }
  for (const node of [...exposure.kept].flatMap(declarationsOf)) propertyOf(node).isKept = true;
  return [...properties.values()];
}

function familiesOf(properties: Property[]): Family[] {
  for (const { name, label, family, isKept } of properties) {
    if (isKept) family.taken.add(name);
    else family.labels.push(label);
  }
  return [...new Set(properties.map(({ family }) => family))].filter(({ labels }) => labels.length);
}

/** Labels each internal property of a TypeScript project. What the `entries` export is public. */
export function labelled(configuration: string, entries: string[]): Labelling {
  const [{ program, checker }] = typescript()
    .createSnapshot({ openProjects: [resolve(configuration)] })
    .getProjects();
  // The page is built apart, and sees the library as any user does.
  const paths = program.getRootFileNames().filter((name) => !/\.d\.ts$|\/src\/page\//.test(name));
  const files = paths.map((path) => program.getSourceFile(path));
  const exposure = new Exposure(checker);
  for (const entry of entries) exposeExports(entry, checker, exposure);
  const properties = propertiesIn(
    files.flatMap((file) => nodesOf(file)),
    checker,
    exposure,
  );
  const internal = properties.filter(({ isKept }) => !isKept);
  const labels = new Map(internal.flatMap(({ mentions, label }) => mentions.map((node) => [node, label])));
  const kernels = internal.filter(({ mentions }) =>
    mentions.some(({ parent }) => parent.parent.name?.text === "Kernels"),
  );
  return {
    sources: new Map(files.map((file) => [resolve(file.fileName), respelled(file, labels)])),
    families: familiesOf(properties),
    kernels: Object.fromEntries(kernels.map(({ name, label }) => [name, label])),
  };
}

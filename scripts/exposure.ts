// Which properties can be seen from outside typed code, and so must keep their names.
import {
  type Checker,
  type Symbol as Member,
  ModifierFlags,
  type Signature,
  SymbolFlags,
  type Type,
  TypeFlags,
} from "typescript/sync";
import { isForeign, isOurs, Kinship } from "./kinship.js";

const OPAQUE = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive;
const STRUCTURED = TypeFlags.Object | TypeFlags.UnionOrIntersection | TypeFlags.InstantiableNonPrimitive;

/** Whether a value of this type may have properties beyond a primitive's. */
export const mayHaveProperties = (type: Type): boolean =>
  partsOf(type).some(({ flags }) => flags & (OPAQUE | STRUCTURED));

/** The members of a union or an intersection, or the type itself. */
export function partsOf(type: Type): Type[] {
  return type.isUnionType() || type.isIntersectionType() ? type.getTypes().flatMap(partsOf) : [type];
}

const isPrivate = (member: Member): boolean =>
  Boolean(member.valueDeclaration?.resolve()?.modifierFlags & ModifierFlags.Private);

/** The binary's exports get the same short names as the code that calls them. */
const isKernels = (type: Type): boolean => type.getSymbol()?.name === "Kernels";

/** Gathers the properties of exposed types, and the types that meet, by following values from one type to another. */
export class Exposure {
  readonly kept = new Set<Member>();
  readonly kinship = new Kinship();
  private readonly exposed = new Set<Type>();
  private readonly sources = new Map<Type, Set<Type>>();
  private genericDepth = 0;

  constructor(private readonly checker: Checker) {}

  /** Keeps every name that can be reached from a value of this type. */
  expose(type: Type): void {
    if (this.exposed.has(type) || !(type.flags & STRUCTURED) || isKernels(type)) return;
    this.exposed.add(type);
    for (const source of this.sources.get(type) ?? []) this.exposeAs(source, type);
    for (const inner of [...partsOf(this.boundOf(type)), ...this.argumentsOf(type)]) this.expose(inner);
    if (!type.isObjectType() || this.isForeignClass(type)) return;
    for (const member of type.getProperties()) {
      if (isPrivate(member)) continue;
      this.kept.add(member);
      if (!isForeign(member)) this.expose(this.checker.getTypeOfSymbol(member));
    }
    for (const { valueType } of type.getIndexInfos()) this.expose(valueType);
    for (const signature of type.getCallSignatures()) this.typesOf(signature).forEach(this.expose, this);
  }

  /** Keeps the names of a type's own properties, which something lists or looks up by a string. */
  exposeKeys(type: Type): void {
    for (const part of partsOf(type)) {
      if (part.flags & TypeFlags.InstantiableNonPrimitive) this.expose(part);
      else if (part.isObjectType() && !isKernels(part) && !this.isForeignClass(part)) {
        for (const member of part.getProperties()) this.kept.add(member);
      }
    }
  }

  /** Notes that a value of one type is assigned, passed, returned or cast as another. */
  flow(from: Type, to: Type): void {
    for (const type of [from, to]) this.joinParts(type);
    const targets = partsOf(to).filter(mayHaveProperties);
    for (const source of partsOf(from)) {
      if (targets.includes(source) || !mayHaveProperties(source)) continue;
      const isChoice = to.isUnionType() && targets.length > 1;
      const fitting = targets.filter((target) => isChoice && this.checker.isTypeAssignableTo(source, target));
      for (const target of fitting.length && !(source.flags & OPAQUE) ? fitting : targets) {
        this.flowBetweenParts(source, target);
      }
    }
  }

  /** One object has the properties of all the parts of an intersection. */
  private joinParts(type: Type): void {
    if (type.isUnionType()) type.getTypes().forEach(this.joinParts, this);
    else if (type.isIntersectionType()) this.kinship.join(type.getProperties());
  }

  /** Plain data may have more keys than the type that it travels under. An instance of a class is known by that type. */
  private exposeAs(source: Type, target: Type): void {
    if (!(target.isObjectType() && source.getSymbol()?.flags & SymbolFlags.Class)) this.expose(source);
  }

  private flowBetweenParts(source: Type, target: Type): void {
    const known = this.sources.get(target) ?? new Set();
    if (known.has(source)) return;
    this.sources.set(target, known.add(source));
    if (source.flags & OPAQUE) this.expose(target);
    if (target.flags & OPAQUE || this.exposed.has(target)) this.exposeAs(source, target);
    if (source.isTypeParameter()) this.flow(this.boundOf(source), target);
    if (target.isTypeParameter() && this.boundOf(target).flags & STRUCTURED) this.flow(source, this.boundOf(target));
    if (!source.isObjectType() || !target.isObjectType()) return;
    // What an async function returns meets the promised type, which is beside the promise in a union.
    if (target.getProperty("then") && !source.getProperty("then")) return;
    if (source.getSymbol()?.name === "Promise" && !isForeign(target.getSymbol()) && !target.getProperty("then")) {
      this.flow(this.argumentsOf(source)[0], target);
    } else if (this.isForeignClass(source) && this.isForeignClass(target)) {
      const [given, taken] = [this.contentsOf(source), this.contentsOf(target)];
      given.forEach((argument, k) => {
        for (const other of given.length === taken.length ? [taken[k]] : taken) this.flow(argument, other);
      });
    } else {
      this.flowBetweenMembers(source, target);
      this.flowBetweenCalls(source, target);
    }
  }

  private flowBetweenMembers(source: Type, target: Type): void {
    for (const [one, other] of [
      [source, target],
      [target, source],
    ]) {
      const indexed = other.getStringIndexType();
      if (indexed || this.isForeignClass(other)) this.exposeKeys(one);
      if (!indexed || this.isForeignClass(one)) continue;
      for (const member of one.getProperties()) this.flow(this.checker.getTypeOfSymbol(member), indexed);
      this.flow(one.getStringIndexType() ?? indexed, indexed);
    }
    this.kinship.join([...source.getProperties(), ...target.getProperties()]);
    const members = new Map(source.getProperties().map((member) => [member.name, member]));
    for (const taken of target.getProperties()) {
      const given = members.get(taken.name);
      if (!given || given === taken) continue;
      if (!isOurs(given) || !isOurs(taken)) this.kept.add(given).add(taken);
      if (!(isForeign(given) && isForeign(taken))) this.flow(...this.checker.getTypeOfSymbol([given, taken]));
    }
  }

  private flowBetweenCalls(source: Type, target: Type): void {
    const [given, taken] = [source, target].map((type) => type.getCallSignatures()[0]);
    if (!given || !taken) return;
    // Each look at a generic method makes new types, so following one within another would never end.
    const isGeneric = Boolean(taken.typeParameters?.length);
    if (isGeneric && this.genericDepth) {
      this.expose(source);
      return;
    }
    this.genericDepth += +isGeneric;
    const [[result, ...parameters], [wanted, ...passed]] = [this.typesOf(given), this.typesOf(taken)];
    // Of what a test returns, `filter` and its like look only at the truth.
    if (!(wanted.flags & OPAQUE && taken.declaration?.resolve().parent.name?.text === "predicate"))
      this.flow(result, wanted);
    for (const [k, parameter] of parameters.entries()) this.flow(passed[k] ?? parameter, parameter);
    this.genericDepth -= +isGeneric;
  }

  /** Such as an array, a map or a promise: only its type arguments can hold anything of ours. */
  private isForeignClass(type: Type): boolean {
    return type.isTupleType() || (!type.isMappedType() && isForeign(type.getSymbol()));
  }

  private boundOf(type: Type): Type {
    return (type.flags & TypeFlags.InstantiableNonPrimitive && this.checker.getBaseConstraintOfType(type)) || type;
  }

  private argumentsOf(type: Type): readonly Type[] {
    return type.isTypeReference() ? this.checker.getTypeArguments(type) : [];
  }

  /** An iterator's last arguments, for what it returns and is sent, are `any` unless they are used. */
  private contentsOf(type: Type): readonly Type[] {
    const isIterator = /Itera|Generator/.test(type.getSymbol()?.name ?? "");
    return this.argumentsOf(type).filter(({ flags }, k) => !(isIterator && k > 0 && !(flags & STRUCTURED)));
  }

  private typesOf(signature: Signature): Type[] {
    return [signature.getReturnType(), ...this.checker.getTypeOfSymbol(signature.getParameters())];
  }
}

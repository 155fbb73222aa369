// Descriptions of the values that options and saved files may hold. Their types and their flags follow from them.

declare const accepted: unique symbol;

/** The values of type T that are allowed somewhere. */
export interface Schema<T = unknown> {
  readonly [accepted]?: T;
  /** Tests the value itself, and not its parts. */
  accepts(value: unknown): boolean;
  /** What it takes, in words. */
  takes?: string;
  /** Which sort of value it takes, where a flag's text can stand for one. */
  form?: "number" | "text" | "flag" | "list" | "record";
  choices?: readonly string[];
  /** The value must fit one of these. */
  alternatives?: Schema[];
  /** The schemas of an object's named parts. */
  fields?: Fields;
  /** The schema of every other part of a list or an object. Without it, those are not looked at. */
  item?: Schema;
}

/** Schemas by name. */
export type Fields = Record<string, Schema>;

/** The type of the values that a schema allows. */
export type Accepted<S> = S extends Schema<infer T> ? T : never;

/** A part of a value that its schema does not allow, and the keys that lead to it. */
export interface Fault {
  keys: (string | number)[];
  found: unknown;
}

/** The values that pass a test. */
export function satisfying<T>(accepts: (value: unknown) => boolean, takes?: string): Schema<T> {
  return { accepts, takes };
}

/** The finite numbers that pass a test. */
export function numberThat(test: (value: number) => boolean, takes?: string): Schema<number> {
  return { accepts: (value) => Number.isFinite(value) && test(value as number), takes, form: "number" };
}

/** The whole numbers from `least` up. */
export function wholeFrom(least: number): Schema<number> {
  return numberThat((value) => Number.isSafeInteger(value) && value >= least, `a whole number from ${least} up`);
}

/** The strings that match a pattern. */
export function textLike(pattern: RegExp): Schema<string> {
  return { accepts: (value) => typeof value === "string" && pattern.test(value), form: "text" };
}

/** One of a few strings. */
export function oneOf<const T extends string>(choices: readonly T[]): Schema<T> {
  return { accepts: (value) => choices.includes(value as T), takes: `"${choices.join('" or "')}"`, choices };
}

/** The values that any of several schemas allows. */
export function anyOf<S extends Schema[]>(...alternatives: S): Schema<Accepted<S[number]>> {
  return { accepts: (value) => alternatives.some((schema) => schema.accepts(value)), alternatives };
}

/** An array of like items. */
export function listOf<T>(item: Schema<T>): Schema<T[]> {
  return { accepts: Array.isArray, takes: `a list, each item ${item.takes}`, form: "list", item };
}

/** Whether a value can have properties of its own, and is no function. */
export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}

/** An object with any keys, and like values. */
export function recordOf<T>(item: Schema<T>): Schema<Record<string, T>> {
  return { accepts: isObject, form: "record", item };
}

/** An object with some fields that it must have, and some that it may. `item` is for all others. */
export function shape<Optional extends Fields>(
  required: Fields,
  optional?: Optional,
  item?: Schema,
): Schema<{ [Name in keyof Optional]?: Accepted<Optional[Name]> | undefined }> {
  const fields = { ...required };
  for (const [name, schema] of Object.entries<Schema>(optional ?? {})) fields[name] = anyOf(schema, absent);
  return { accepts: isObject, form: "record", fields, item };
}

const absent = satisfying<undefined>((value) => value === undefined);

/** Any string. */
export const text: Schema<string> = { accepts: (value) => typeof value === "string", takes: "a string", form: "text" };

/** True or false. */
export const flag: Schema<boolean> = {
  accepts: (value) => typeof value === "boolean",
  takes: "a boolean",
  form: "flag",
};

/** Any finite number. */
export const finite = numberThat(() => true);

/** A finite number above 0. */
export const positive = numberThat((value) => value > 0, "a number above 0");

/** A level of a factor or an outcome. */
export const label: Schema<string | number | boolean> = {
  ...anyOf(text, finite, flag),
  takes: "a string or number or boolean",
};

/** The first part of a value that a schema does not allow, if there is one. */
export function faultOf({ accepts, alternatives, fields, item }: Schema, value: unknown): Fault | undefined {
  if (!accepts(value)) return { keys: [], found: value };
  const faults = alternatives?.filter((schema) => schema.accepts(value)).map((schema) => faultOf(schema, value));
  if (faults?.every(Boolean)) return faults[0];
  const others = item ? (Array.isArray(value) ? value.keys() : Object.keys(value as object)) : [];
  for (const key of fields ? [...Object.keys(fields), ...others] : others) {
    const part = fields && Object.hasOwn(fields, key) ? fields[key] : (item as Schema);
    const fault = faultOf(part, (value as Record<string, unknown>)[key]);
    if (fault) return { ...fault, keys: [key, ...fault.keys] };
  }
  return undefined;
}

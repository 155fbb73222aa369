// The valibot schemas that options and saved models share. Nothing public may name their types, since valibot is bundled.
import * as v from "valibot";

/** Any finite number. */
export const finite = v.pipe(v.number(), v.finite(), v.description("a finite number"));

/** A finite number above 0. */
export const positive = v.pipe(finite, v.gtValue(0), v.description("a number above 0"));

/** A finite number from 0 up. */
export const nonNegative = v.pipe(finite, v.minValue(0), v.description("a number from 0 up"));

/** A share that is neither none nor all. */
export const proportion = v.pipe(finite, v.gtValue(0), v.ltValue(1), v.description("a number between 0 and 1"));

/** The whole numbers from `least` up. */
export function wholeFrom(least: number): v.GenericSchema<number> {
  return v.pipe(v.number(), v.safeInteger(), v.minValue(least), v.description(`a whole number from ${least} up`));
}

/** Any string. */
export const text = v.pipe(v.string(), v.description("a string"));

/** True or false. */
export const flag = v.pipe(v.boolean(), v.description("a boolean"));

/** A level of a factor or an outcome. */
export const label = v.pipe(
  v.union([v.string(), finite, v.boolean()]),
  v.description("a string, a number or a boolean"),
);

/** Whether a value can have properties of its own, and is no function. */
export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** `v.record` passes over these keys, but a column or a level may have any name. */
const SKIPPED_KEYS = ["__proto__", "constructor", "prototype"];

/** An object with any keys, and like values. */
export function recordOf<T>(item: v.GenericSchema<T>): v.GenericSchema<Record<string, T>> {
  const checksSkippedKeys = v.custom<Record<string, T>>((given) => {
    const record = Object(given);
    return SKIPPED_KEYS.every((key) => !Object.hasOwn(record, key) || v.is(item, record[key]));
  });
  return v.pipe(checksSkippedKeys, v.record(v.string(), item));
}

/** A part of a value that its schema does not allow. */
export interface Fault {
  /** The keys that lead to it. */
  keys: unknown[];
  found: unknown;
  /** What belongs there. A custom check says that in its message. */
  expected: string;
}

/** The first part of a value that a schema does not allow, if there is one. */
export function faultOf(schema: v.GenericSchema, value: unknown): Fault | undefined {
  let issue = v.safeParse(schema, value, { abortEarly: true }).issues?.[0];
  if (!issue) return undefined;
  const keys = issue.path?.map(({ key }) => key) ?? [];
  // Of a union's alternatives, one that fails inside the value is the one that was meant.
  for (let inner = issue.issues?.find(({ path }) => path); inner; inner = inner.issues?.find(({ path }) => path)) {
    issue = inner;
    keys.push(...(inner.path ?? []).map(({ key }) => key));
  }
  const isCustom = ["check", "custom", "never"].includes(issue.type);
  return {
    keys,
    found: issue.input,
    expected: isCustom
      ? issue.message
      : (issue.expected ?? (issue.type === "finite" ? "a finite number" : "a whole number")),
  };
}

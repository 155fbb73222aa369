// Turns the text after a flag into the value that the option's schema asks for.
import { faultOf, type Schema } from "../core/schema.js";

/** The value that a flag's text stands for. Text that fits no form comes back as it is, for the schema to refuse. */
export function parseValue(schema: Schema, text: string): unknown {
  const json = parseJson(text);
  return json !== undefined && !faultOf(schema, json) ? json : convert(schema, text);
}

/** What stands for the value in the help, such as `number|auto`. */
export function placeholder({ form, choices, alternatives, item }: Schema): string {
  const forms = choices ?? alternatives?.map(placeholder);
  if (forms) return forms[0] === "text" && forms.length > 2 ? "text" : forms.filter(Boolean).join("|");
  if (form === "record") return item?.form === "record" ? "name:code=label" : "name=value";
  return form && form !== "flag" ? form : "";
}

function parseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    // A level such as [0,10) begins like JSON.
    return undefined;
  }
}

function convert(schema: Schema, text: string): unknown {
  const { form, alternatives, fields = {}, item } = schema;
  if (form === "number") return isNumeral(text) ? Number(text) : text;
  if (alternatives) {
    return alternatives.map((other) => convert(other, text)).find((value) => !faultOf(schema, value)) ?? text;
  }
  if (item && form === "list") return splitList(text).map((part) => convert(item, part.trim()));
  if (!item || !text.includes("=") || parseJson(text)) return parseJson(text) ?? text;
  if (item.form === "record") return nestedPairs(text);
  return Object.fromEntries(
    splitPairs(text).map(([name, part]) => [name, convert(Object.hasOwn(fields, name) ? fields[name] : item, part)]),
  );
}

/** Splits at commas, full-width ones too if there are no others. */
function splitList(text: string): string[] {
  return text.split(text.includes(",") ? "," : "，");
}

/** Reads `a=1,b=2,3` as a = `1` and b = `2,3`: a part without a name continues the value before it. */
function splitPairs(text: string): [string, string][] {
  return text.split(/,(?=[^,]*=)/).map((pair) => {
    const [name, ...rest] = pair.split("=");
    return [name.trim(), rest.join("=").trim()];
  });
}

/** Reads `sex:1=male,2=female,arm:0=placebo`: a code without a column belongs to the column before it. */
function nestedPairs(text: string): unknown {
  const columns = new Map<string, [string, string][]>();
  let column: string | undefined;
  for (const [key, label] of splitPairs(text)) {
    const colon = key.indexOf(":");
    if (colon >= 0) column = key.slice(0, colon);
    if (column === undefined) return text;
    columns.set(column, [...(columns.get(column) ?? []), [key.slice(colon + 1), label]]);
  }
  return Object.fromEntries([...columns].map(([name, pairs]) => [name, Object.fromEntries(pairs)]));
}

/** Whether a text is a decimal number. */
export function isNumeral(text: string): boolean {
  return /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(text.trim());
}

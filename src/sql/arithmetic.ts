// Arithmetic in SQL. Every piece is safe to use as an operand of `+`, `-`, `*` or a comparison.

/** A number with all its digits. It has a point, or a database would divide it as an integer. */
export function literal(value: number): string {
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
}

/** SQLite limits the depth of an expression and the arguments of a function, so long lists are joined in groups. */
const GROUP = 50;

/** Joins one or more values by an associative operation. */
export function folded(values: string[], join: (group: string[]) => string): string {
  if (values.length === 1) return values[0];
  if (values.length <= GROUP) return join(values);
  const groups = Array.from({ length: Math.ceil(values.length / GROUP) }, (_, k) =>
    values.slice(k * GROUP, (k + 1) * GROUP),
  );
  return folded(
    groups.map((group) => folded(group, join)),
    join,
  );
}

/** The sum of one or more values. */
export function sumOf(values: string[]): string {
  return folded(values, (group) => `(${group.join(" + ")})`);
}

/** A polynomial by Horner's rule, from its coefficients by rising power. */
export function polynomial(x: string, coefficients: string[]): string {
  return coefficients.reduceRight((higher, lower) =>
    lower === literal(0) ? `(${x} * ${higher})` : `(${lower} + ${x} * ${higher})`,
  );
}

/** The first case that applies, or `otherwise`, or NULL. Without a `subject`, each case has a condition. */
export function caseOf(cases: [when: string, then: string][], otherwise = "NULL", subject?: string): string {
  if (cases.length === 0) return otherwise;
  const branches = cases.map(([when, then]) => `WHEN ${when} THEN ${then}`).join(" ");
  return `CASE ${subject ? `${subject} ` : ""}${branches}${otherwise === "NULL" ? "" : ` ELSE ${otherwise}`} END`;
}

/** A value within limits. It stays NULL if it is, which it would not with PostgreSQL's GREATEST. */
export function clamped(value: string, lowest: number, highest: number): string {
  const [low, high] = [literal(lowest), literal(highest)];
  return caseOf(
    [
      [`${value} < ${low}`, low],
      [`${value} > ${high}`, high],
    ],
    value,
  );
}

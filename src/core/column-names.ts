// Which of a table's names stands for a column that a formula or a model asks for.

/** A shorter name is one edit away from too many others. */
const SHORTEST_MISSPELT = 3;

/** A shorter name with another beginning is another word, as `age` and `wage` are. */
const SHORTEST_WITH_WRONG_START = 6;

/** A name without its letter case and its Unicode form. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** Makes a function that finds a name among some: itself, or else the only one that differs from it just in case. */
export function nameFinder(names: readonly string[]): (name: string) => string | undefined {
  const exact = new Set(names);
  let folded: Map<string, string | undefined> | undefined;
  return (name) => {
    if (exact.has(name)) return name;
    if (!folded) {
      folded = new Map();
      for (const other of exact) folded.set(foldName(other), folded.has(foldName(other)) ? undefined : other);
    }
    return folded.get(foldName(name));
  };
}

/** The value that an option gives a column, whose name it may spell in another case. */
export function valueForColumn<T>(byName: Readonly<Record<string, T>>, name: string): T | undefined {
  const key = Object.hasOwn(byName, name) ? name : nameFinder(Object.keys(byName))(name);
  return key === undefined ? undefined : byName[key];
}

/** A name without its case and its separators, so that `unit_price` equals `unitPrice`. */
function lettersOf(name: string): string {
  return foldName(name).replace(/[\s._-]/g, "");
}

/** Whether a letter more, less or changed, or two letters swapped, turn one text into the other. Digits must agree. */
function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || Math.max(a.length, b.length) < SHORTEST_MISSPELT) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  if (start === 0 && Math.max(a.length, b.length) < SHORTEST_WITH_WRONG_START) return false;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  const [first, second] = [a.slice(start, a.length - end), b.slice(start, b.length - end)];
  if (/\d/.test(first + second)) return false;
  return (first.length < 2 && second.length < 2) || (first.length === 2 && second === first[1] + first[0]);
}

/** Makes a function that lists those of some names that differ from a name only in case, in separators or by one slip. */
export function lookalikeFinder(names: readonly string[]): (name: string) => string[] {
  // A slip leaves the digits as they are, so numbered columns are never compared with each other.
  const digitsOf = (name: string): string => name.replace(/\D/g, "");
  const byDigits = new Map<string, { name: string; letters: string }[]>();
  for (const name of names) {
    const group = byDigits.get(digitsOf(name)) ?? [];
    group.push({ name, letters: lettersOf(name) });
    byDigits.set(digitsOf(name), group);
  }
  return (name) => {
    const group = byDigits.size > 0 && byDigits.get(digitsOf(name));
    if (!group) return [];
    const wanted = lettersOf(name);
    return group.filter(({ letters }) => letters === wanted || isOneEditApart(letters, wanted)).map(({ name }) => name);
  };
}

/** Whether a formula reads a name as that name without back quotes. `.` stands for all columns, and `.5` is a number. */
export function isPlainName(name: string): boolean {
  // The first pattern only spares a short run the millisecond that the second takes to compile.
  return /^[A-Za-z][\w.]*$/.test(name) || /^(?!\.(?:\p{N}|$))[\p{L}._][\p{L}\p{M}\p{N}._]*$/u.test(name);
}
